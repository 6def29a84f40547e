"""Pick data, press Play, and watch it learn."""

from ui import shell, welcome
from ui.core import findings, logbook
from ui.playground import component
from ui.settings import panels

shell.guard()
panels.sidebar(with_layers=True)
welcome.render()
findings.beside_verdict("toolbar", logbook.behind_test_score())
component.render()
