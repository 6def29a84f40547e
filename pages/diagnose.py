"""A verdict with its evidence, and each remedy really tried."""

from ui.diagnostics import header, verdict
from ui.shell import layout

layout.guard()
header.render(header.title("diagnose"))
verdict.render()
