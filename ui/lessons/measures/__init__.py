"""What each page shows, as named figures, worked out by the functions that the page itself uses."""

from engine.data.named import load
from engine.training.run import SCORES, train

from ...core import compute
from ..lesson import Setup
from . import backprop, descent, diagnostics
from .figure import Figures, code, exact, real, share


def measure(setup: Setup) -> Figures:
    if setup.page == "playground":
        return _playground(setup)
    if setup.page == "gradient_descent":
        return descent.TABS[setup.controls.descent_tab](setup.controls)
    if setup.page == "backpropagation":
        return backprop.TABS[setup.controls.backprop_tab](setup)
    return diagnostics.measure(setup)


def _playground(setup: Setup) -> Figures:
    """At the end of the run."""
    run = compute.cached(train, setup.experiment, load(setup.experiment.data))
    last = dict(zip(SCORES, run.scores[-1], strict=True))
    figures = {
        "status": code(run.status),
        "epoch": exact(run.epoch),
        "features": exact(run.network.sizes[0]),
        "weights": exact(run.network.weight_count),
    }
    for part in ("train", "validation"):
        figures[f"{part}_rows"] = exact(len(getattr(run.split, part)))
        figures[f"{part}_cost"] = real(last[f"{part}_cost"])
        if run.dataset.is_classification:
            figures[f"{part}_accuracy"] = share(1 - last[f"{part}_error"])
    return figures
