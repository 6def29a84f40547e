"""Bring your own data, and use the model on new rows."""

from ui import shell
from ui.core import widgets
from ui.data import bring, drawing, editing, equation, predicting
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
tab = widgets.choice("data_tab", list(TABS), label_visibility="collapsed")
if tab in ("draw", "predict", "formula"):
    panels.toolbar()
TABS[tab]()
