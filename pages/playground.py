"""Pick data, press Play, and watch it learn."""

from ui.lessons import welcome
from ui.notices import findings
from ui.playground import component
from ui.records import logbook
from ui.settings import panels

panels.sidebar(with_layers=True)
welcome.render()
findings.beside_verdict("toolbar", logbook.behind_test_score())
component.render()
