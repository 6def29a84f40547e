"""The controls of the page "Mistakes". docs/controls.md describes them."""

from typing import Literal

from ..display.controls import Controls


class MistakesControls(Controls):
    mistakes_tab: Literal["worst", "groups", "residuals", "reliance", "threshold"] = "worst"
    threshold_rows: Literal["validation", "train"] = "validation"
