"""The usual ways in which a run fails, recognised from its weights, and a cure for each."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from ..arrays import Array
from ..data.dataset import Dataset
from ..experiment import Experiment, ModelSettings, TrainingSettings
from ..model.network import Network
from ..model.outputs import OUTPUTS
from ..model.propagation import forward
from .divergence import has_diverged
from .parts import parts
from .run import Trainer, train
from .snapshot import Snapshot

Cure = Literal["standardize", "lower_rate", "random_start", "lower_penalty", "tanh"]

SETTLING_EPOCHS = 20  # before this, a healthy run may still look flat or jump about
FLAT = 0.1  # the spread of h, as a share of the spread of y


class Failure(NamedTuple):
    code: Literal["diverged", "identical_units", "flat", "dead_relus"]
    cure: Cure
    details: dict[str, Any]


def find_failure(trainer: Trainer, snapshot: Snapshot, exploded: bool = False) -> Failure | None:
    experiment, network = trainer.experiment, trainer.model.network
    alpha, l2 = experiment.rates_at(snapshot.epoch + exploded)
    scores = trainer.score([snapshot])
    overshoot: Cure = "lower_rate" if experiment.features.standardize else "standardize"
    diverged = Failure("diverged", overshoot, {"alpha": alpha})
    if exploded:
        return diverged
    if snapshot.epoch < min(SETTLING_EPOCHS, experiment.training.epochs) and not snapshot.converged:
        return None

    objective = trainer.objective(l2)
    thetas = network.roll(snapshot.theta)
    with np.errstate(all="ignore"):
        h = OUTPUTS[network.output].h(objective.output_z(snapshot.theta))
        flat = h.std(axis=-1).sum() < FLAT * objective.y.std(axis=-1).sum()
        unexplained = ((h - objective.y) ** 2).mean(axis=-1).sum() / objective.y.var(axis=-1).sum()

    if experiment.model.hidden and experiment.model.init == "zeros":
        return Failure("identical_units", "random_start", {"units": len(thetas[0])})
    # A network collapses under a far weaker penalty than a linear model, whose fit only shrinks.
    strong = 0.003 if experiment.model.hidden else 1.0
    if flat and (l2 + 10 * experiment.model.l1) / objective.m >= strong:
        return Failure("flat", "lower_penalty", {"l2": l2, "l1": experiment.model.l1})
    # Spare units often die harmlessly, so it only counts while the fit is poor.
    if network.activation == "relu" and unexplained > 0.2:
        for layer, dead in enumerate(_dead_units(network, thetas, objective.x), start=1):
            units = network.sizes[layer]
            if 2 * dead >= units:
                cure: Cure = "lower_rate" if alpha > 0.1 else "tanh"
                return Failure("dead_relus", cure, {"dead": dead, "units": units, "layer": layer})
    return diverged if has_diverged(scores, trainer.start_scores)[0] else None


@np.errstate(all="ignore")
def _dead_units(network: Network, thetas: list[Array], x: Array) -> list[int]:
    """In each hidden layer, the units that no example switches on. No gradient can revive them."""
    dead = [np.ones(units, bool) for units in network.sizes[1:-1]]
    for part in parts(network, x.shape[-1]):
        for is_dead, z in zip(dead, forward(network, thetas, x[:, part])[0][:-1], strict=True):
            is_dead &= (z <= 0).all(axis=-1)
    return [int(is_dead.sum()) for is_dead in dead]


def cured(
    experiment: Experiment,
    dataset: Dataset,
    cure: Cure,
    on_progress: Callable[[float], None] | None = None,
) -> Experiment:
    experiment = experiment.changed(training={"earlier": ()})
    match cure:
        case "standardize":
            return experiment.changed(features={"standardize": True})
        case "random_start":
            return experiment.changed(model={"init": "he"})
        case "tanh":
            return experiment.changed(model={"activation": "tanh"})
        case "lower_penalty":
            l2 = min(ModelSettings().l2, experiment.model.l2 / 10)
            return experiment.changed(model={"l2": l2, "l1": 0})
    return _with_safe_rate(experiment, dataset, on_progress)


def _with_safe_rate(
    experiment: Experiment, dataset: Dataset, on_progress: Callable[[float], None] | None
) -> Experiment:
    """Divide α by ten until a short trial run makes progress."""
    alpha = experiment.training.learning_rate / 10
    if experiment.training.optimizer == "adam":  # it seldom explodes, so a trial would pass any α
        alpha = min(alpha, TrainingSettings().learning_rate)
    for _ in range(8):
        candidate = experiment.changed(training={"learning_rate": float(f"{alpha:.3g}")})
        trial = train(candidate.changed(training={"epochs": 40}), dataset, on_progress=on_progress)
        costs = trial.scores["objective"]
        if trial.status != "diverged" and costs[-1] <= costs[:20].min():
            break
        alpha /= 10
    return candidate
