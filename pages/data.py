"""Bring your own data, and use the model on new rows."""

from ui import shell
from ui.data import bring, drawing, editing, equation, exercise, predicting
from ui.settings import panels

TABS = {
    "table": bring.render,
    "edit": editing.render,
    "draw": drawing.render,
    "predict": predicting.render,
    "formula": equation.render,
    "course": exercise.render,
}

shell.guard()
panels.sidebar()
tab = exercise.tabs(list(TABS))
if tab in ("draw", "predict", "formula", "course"):
    panels.toolbar()
TABS[tab]()
