"""Bring your own data, and use the model on new rows."""

from ui import shell
from ui.data import bring, drawing, editing, equation, predicting
from ui.data.controls import DataControls
from ui.settings import panels

TABS = {
    "table": bring.render,
    "edit": editing.render,
    "draw": drawing.render,
    "predict": predicting.render,
    "formula": equation.render,
}

shell.guard()
panels.sidebar()
tab = DataControls.tabs("data_tab")
if tab in ("draw", "predict", "formula"):
    panels.toolbar()
TABS[tab]()
