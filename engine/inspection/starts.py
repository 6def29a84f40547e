"""One network trained from five kinds of starting weights, side by side."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from ..arrays import Array
from ..data.dataset import Dataset
from ..experiment import Experiment, OptimizerName, TrainingSettings
from ..model.activations import ACTIVATIONS
from ..model.initialization import initial_theta
from ..model.network import Network
from ..model.objective import Objective
from ..training.loop import descend
from ..training.snapshot import Snapshot
from .networks import InspectedNetwork, small_network
from .trace import trace

UNITS = 8
MAX_EXAMPLES = 150
MAX_INPUTS = 64
EPOCHS = 200
SCORED_EVERY = 5
RATES: dict[OptimizerName, float] = {"gd": 0.3, "adam": 0.03}
# A first-layer gradient this many times smaller or larger than a good start's is a fault.
FAR = 30
FADED = 300  # so is one this many times smaller than its own last layer's

StartHealth = Literal[
    "no_gradient", "identical", "parted", "vanishing", "saturated", "exploding", "healthy"
]


@dataclass(frozen=True, eq=False)
class Start:
    gradient_sizes: Array  # the root mean square of each D⁽ˡ⁾ before any step, biases left out
    saturated: float  # the share of hidden values where g is flat, before any step
    epochs: Array
    costs: Array  # J_train at each of `epochs`, NaN once it has overflowed
    first_layer: Array  # Θ⁽¹⁾ after training, a row for each unit
    distinct_units: int  # in the first hidden layer, after training
    finding: StartHealth

    @property
    def final_cost(self) -> float:
        return float(np.nan_to_num(self.costs[-1], nan=np.inf))


def starting_thetas(network: Network) -> dict[str, Array]:
    good = initial_theta(network, "he", seed=0)
    return {
        "zero": np.zeros_like(good),
        "constant": np.full_like(good, 0.3),
        "small": good / 100,
        "good": good,
        "huge": good * 30,
    }


def compare_on_data(
    experiment: Experiment,
    dataset: Dataset,
    depth: int,
    activation: str,
    optimizer: OptimizerName,
    on_progress: Callable[[float], None] | None = None,
) -> dict[str, Start]:
    """With `depth` hidden layers, on a sample of the experiment's training rows."""
    columns = (experiment.features.columns or range(dataset.X.shape[1]))[:MAX_INPUTS]
    inspected = small_network(experiment, dataset, list(columns), [UNITS] * depth, activation)
    return compare_starts(inspected.thinned(MAX_EXAMPLES), optimizer, on_progress)


def compare_starts(
    inspected: InspectedNetwork,
    optimizer: OptimizerName = "gd",
    on_progress: Callable[[float], None] | None = None,
) -> dict[str, Start]:
    """Train the network from each start, as one stack, with no penalty."""
    network, starts = inspected.network, starting_thetas(inspected.network)
    objective = Objective(network, inspected.x, inspected.y)
    first = np.stack(list(starts.values()))
    settings = TrainingSettings(optimizer=optimizer, learning_rate=RATES[optimizer])
    with np.errstate(all="ignore"):
        costs, kept = [objective.cost(first)], first
        for last in islice(descend(objective, settings, Snapshot(0, first)), EPOCHS):
            if last.epoch % SCORED_EVERY == 0:
                costs.append(objective.cost(last.theta))
                kept = np.where(np.isfinite(costs[-1])[:, None], last.theta, kept)
                if on_progress:
                    on_progress(last.epoch / EPOCHS)

    gradients = network.roll(objective.gradient(first))
    sizes = np.array([np.sqrt((D[..., 1:] ** 2).mean(axis=(1, 2))) for D in gradients]).T
    good = sizes[list(starts).index("good")]
    results = {}
    for k, name in enumerate(starts):
        layer = network.roll(kept[k])[0]
        saturated, distinct = _saturated(objective, first[k]), distinct_rows(layer)
        finding = _finding(sizes[k], good, saturated)
        if distinct_rows(network.roll(first[k])[0]) == 1:
            # Training can magnify a difference in the last bit until it parts equal units.
            finding = "parted" if distinct > 1 else "identical" if sizes[k].any() else "no_gradient"
        results[name] = Start(
            sizes[k],
            saturated,
            np.arange(0, EPOCHS + 1, SCORED_EVERY),
            np.where(np.isfinite(costs), costs, np.nan)[:, k],
            layer,
            distinct,
            finding,
        )
    return results


def distinct_rows(matrix: Array) -> int:
    """Rows that differ by rounding alone count as one."""
    gaps = np.abs(matrix[:, None] - matrix).max(axis=-1)
    repeats = np.tril(gaps <= 1e-4 * np.abs(matrix).max(), k=-1).any(axis=1)
    return int((~repeats).sum())


def _saturated(objective: Objective, theta: Array) -> float:
    if not ACTIVATIONS[objective.network.activation].saturates:
        return 0.0
    traced = trace(objective, theta, alpha=0)
    slopes = np.concatenate([traced.slope(layer) for layer in list(traced.a)[1:]])
    return float((slopes < 0.01).mean())


def _finding(sizes: Array, good: Array, saturated: float) -> StartHealth:
    if saturated > 0.5:
        return "saturated"
    if sizes[0] < max(good[0] / FAR, sizes[-1] / FADED):
        return "vanishing"
    return "exploding" if sizes[0] > good[0] * FAR else "healthy"
