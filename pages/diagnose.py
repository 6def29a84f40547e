"""A verdict with its evidence, and each remedy really tried."""

from ui import shell
from ui.diagnostics import header, verdict

shell.guard()
header.render(header.title("diagnose"))
verdict.render()
