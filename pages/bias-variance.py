"""Error against the model's flexibility, and how to choose between models."""

from ui.controls.diagnostics import DiagnosticControls
from ui.diagnostics import complexity, decomposition, grid, header, networks, selection

TABS = {
    "complexity": complexity.render,
    "grid": grid.render,
    "decomposition": decomposition.render,
    "selection": selection.render,
    "networks": networks.render,
}

header.render(lambda: DiagnosticControls.tabs("bias_tab"), has_own_controls=True)
TABS[DiagnosticControls.current().bias_tab]()
