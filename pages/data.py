"""Bring your own data, and use the model on new rows."""

from ui.data import bring, drawing, editing, equation, exercise, predicting
from ui.display import presenting
from ui.notices import findings
from ui.settings import panels

TABS = {
    "table": bring.render,
    "edit": editing.render,
    "draw": drawing.render,
    "predict": predicting.render,
    "formula": equation.render,
    "course": exercise.render,
}

panels.sidebar()
tab = exercise.tabs(list(TABS))
# On a projector, the pad and the exercise have a row of buttons in its place.
if tab in ("predict", "formula") or (tab in ("draw", "course") and not presenting.is_on()):
    panels.toolbar()
if tab in ("predict", "formula", "course"):
    findings.beside_verdict("toolbar")
TABS[tab]()
