"""Where the current model goes wrong."""

from ui import shell
from ui.mistakes import threshold
from ui.mistakes.controls import MistakesControls
from ui.settings import panels

TABS = {
    "threshold": threshold.render,
}

shell.guard()
panels.sidebar()
tab = MistakesControls.tabs("mistakes_tab")
panels.toolbar()
TABS[tab]()
