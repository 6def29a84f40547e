"""Error against the model's flexibility, and how to choose between models."""

from ui import shell
from ui.core import widgets
from ui.diagnostics import complexity, decomposition, grid, header, networks, selection

TABS = {
    "complexity": complexity.render,
    "grid": grid.render,
    "decomposition": decomposition.render,
    "selection": selection.render,
    "networks": networks.render,
}

shell.guard()
tab = header.render(lambda: widgets.choice("bias_tab", list(TABS), label_visibility="collapsed"))
TABS[tab]()
