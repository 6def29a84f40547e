"""A gradient check taken apart: by weight, by layer and by ε, with the cause of any mismatch."""

from dataclasses import dataclass
from timeit import repeat
from typing import Literal

import numpy as np

from ..arrays import Array
from ..model.activations import ACTIVATIONS
from ..model.gradient_check import EPSILON, GradientCheck, numerical_gradient, relative_error
from ..model.objective import Objective
from ..model.propagation import forward
from .networks import entries
from .trace import require_finite

PASS = 1e-7  # a relative error below this is agreement
EPSILONS = 1 / 10 ** np.arange(12, 0, -1)
MAX_EXAMPLES = 20  # backpropagation treats all examples alike, so a few test it as well as many
MAX_CHECKED = 400
MAX_SWEPT = 40
WORK = 1_500_000  # weights checked × weights in the network

CheckResult = Literal["agree", "kink", "truncation", "round_off", "flat", "disagree"]


@dataclass(frozen=True, eq=False)
class Report(GradientCheck):
    entries: Array  # l, i and j of each weight checked
    kinked: Array  # True where J has a corner between θ − ε and θ + ε
    examples: int
    epsilon: float
    noise: float  # about how large rounding alone makes ‖num − grad‖

    def error(self, chosen: Array | bool = True) -> float:
        """The relative error of the chosen weights, leaving out any at a kink. NaN for none."""
        kept = chosen & ~self.kinked
        return relative_error(self.numerical[kept], self.backprop[kept]) if kept.any() else np.nan

    def layer_errors(self) -> dict[int, float]:
        layers = self.entries[0]
        return {int(layer): self.error(layers == layer) for layer in np.unique(layers)}


def check(
    objective: Objective, theta: Array, epsilon: float = EPSILON, limit: int = MAX_CHECKED
) -> Report:
    """Check every weight, or a sample from each layer if there are more than `limit`."""
    where = entries(objective.network)
    indices = _sample(where[0], limit)
    with np.errstate(all="ignore"):
        cost, gradient = objective.cost(theta), objective.gradient(theta)
        require_finite(cost, gradient)
        numerical = numerical_gradient(objective, theta, indices, epsilon)
        kinked = np.array([crosses_kink(objective, theta, i, epsilon) for i in indices])
    noise = np.finfo(float).eps * max(float(cost), 1) / epsilon * np.sqrt(len(indices))
    found = numerical, gradient[indices], where[:, indices], kinked
    return Report(indices, *found, objective.m, epsilon, noise)


def crosses_kink(objective: Objective, theta: Array, index: int, epsilon: float) -> bool:
    """Whether θ ± ε lie either side of a corner: a ReLU's z = 0, or the L1 penalty's Θ = 0.

    There the difference averages two slopes, while backpropagation gives one of them.
    """
    network = objective.network
    if objective.has_l1 and network.is_weight[index] and abs(theta[index]) < epsilon:
        return True
    if not ACTIVATIONS[network.activation].has_kink:
        return False
    pair = np.stack([theta, theta])
    pair[:, index] += [-epsilon, epsilon]
    z, _ = forward(network, network.roll(pair), objective.x)
    return any(((below > 0) != (above > 0)).any() for below, above in z[:-1])


def errors_by_epsilon(objective: Objective, theta: Array) -> Array:
    """The relative error at each of EPSILONS. Truncation grows as ε², and round-off as 1/ε."""
    limit = swept(objective)
    return np.array([check(objective, theta, epsilon, limit).error() for epsilon in EPSILONS])


def best_epsilon(by_epsilon: Array) -> float:
    return float(EPSILONS[np.nan_to_num(by_epsilon, nan=np.inf).argmin()])


def verdict(report: Report, by_epsilon: Array) -> CheckResult:
    if report.relative_error < PASS:
        return "agree"
    if report.kinked.any() and not report.error() >= min(1e-4, report.relative_error / 10):
        return "kink"
    if np.linalg.norm((report.numerical - report.backprop)[~report.kinked]) < 10 * report.noise:
        return "round_off" if (by_epsilon < PASS).any() else "flat"
    # A wrong gradient stays wrong at every ε.
    better = EPSILONS[by_epsilon < min(1e-4, report.error() / 3)]
    if len(better) == 0:
        return "disagree"
    return "truncation" if better.min() < report.epsilon else "round_off"


def seconds(objective: Objective, theta: Array) -> tuple[float, float]:
    """The time for the whole gradient by backpropagation, and by central differences.

    Each is the best of a few tries, which a busy server cannot inflate. Differences are timed on
    one weight, as every weight costs the same.
    """
    first = np.array([0])
    with np.errstate(all="ignore"):
        backprop = repeat(lambda: objective.gradient(theta), number=1)
        one_weight = repeat(lambda: numerical_gradient(objective, theta, first), number=1)
    return min(backprop), min(one_weight) * len(theta)


def affordable(objective: Objective) -> int:
    """How many weights can be checked in a fraction of a second."""
    return int(np.clip(WORK // objective.network.weight_count, 16, MAX_CHECKED))


def swept(objective: Objective) -> int:
    """How many weights can be checked at every ε."""
    return min(MAX_SWEPT, affordable(objective) // 8)


def _sample(layers: Array, limit: int) -> Array:
    """Takes from the layers in turn, so that a small one is not drowned by a large one."""
    rng = np.random.default_rng(0)
    turn = np.concatenate([rng.permutation(count) for count in np.bincount(layers)])
    return np.sort(np.argsort(turn, kind="stable")[:limit])
