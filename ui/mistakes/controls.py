"""The controls of the page "Mistakes". docs/controls.md describes them."""

from typing import Literal

from ..core.controls import Controls


class MistakesControls(Controls):
    mistakes_tab: Literal["threshold"] = "threshold"
    threshold_rows: Literal["validation", "train"] = "validation"
