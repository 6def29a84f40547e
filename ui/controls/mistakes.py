"""The controls of the page "Mistakes". docs/controls.md describes them."""

from typing import Literal

from ..display.controls import Controls, offered
from ..session import state


class MistakesControls(Controls):
    mistakes_tab: Literal["worst", "groups", "residuals", "reliance", "threshold"] = "worst"
    threshold_rows: Literal["validation", "train"] = "validation"


def choose_tab(tabs: list[str]) -> str:
    if state.dataset().is_classification:
        tabs = [tab for tab in tabs if tab != "residuals"]
    tab = offered(MistakesControls.current().mistakes_tab, tabs, tabs[0])
    return MistakesControls.choose("mistakes_tab", tab, options=tabs, label_visibility="collapsed")
