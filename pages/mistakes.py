"""Where the current model goes wrong."""

from ui import shell
from ui.core import findings, presenting
from ui.mistakes import groups, reliance, residuals, threshold, worst
from ui.mistakes.controls import choose_tab
from ui.settings import panels

TABS = {
    "worst": worst.render,
    "groups": groups.render,
    "residuals": residuals.render,
    "reliance": reliance.render,
    "threshold": threshold.render,
}

shell.guard()
panels.sidebar()
tab = choose_tab(list(TABS))
if not (presenting.is_on() and tab == "threshold"):  # whose slider takes the one row
    panels.toolbar()
findings.beside_verdict("toolbar")
TABS[tab]()
