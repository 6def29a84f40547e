"""Where the current model goes wrong."""

from ui.controls.mistakes import choose_tab
from ui.display import presenting
from ui.mistakes import groups, reliance, residuals, threshold, worst
from ui.notices import findings
from ui.settings import panels

TABS = {
    "worst": worst.render,
    "groups": groups.render,
    "residuals": residuals.render,
    "reliance": reliance.render,
    "threshold": threshold.render,
}

panels.sidebar()
tab = choose_tab(list(TABS))
if not (presenting.is_on() and tab == "threshold"):  # whose slider takes the one row
    panels.toolbar()
findings.beside_verdict("toolbar")
TABS[tab]()
