"""Pick data, press Play, and watch it learn."""

from ui import shell
from ui.controls import settings
from ui.player import component

shell.guard()
settings.sidebar()
settings.toolbar(mid_run=True)
component.render()
