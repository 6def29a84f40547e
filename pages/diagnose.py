"""A verdict with its evidence, and each remedy really tried."""

from ui.diagnostics import header, verdict

header.render(header.title("diagnose"))
verdict.render()
