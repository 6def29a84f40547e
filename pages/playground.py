"""Pick data, press Play, and watch it learn."""

from ui import shell
from ui.core import findings
from ui.playground import component
from ui.settings import panels

shell.guard()
panels.sidebar()
panels.toolbar(with_sliders=False)
findings.beside_verdict("toolbar")
component.render()
