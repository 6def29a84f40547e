"""The small problem that a student's function is tried on."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..model.network import Network, unroll
from ..model.objective import Objective
from ..model.propagation import with_bias

# No two sizes in a problem are equal, so a transposed or broadcast array cannot fit by luck.
NETWORKS = {
    "linear": Network((3, 1), output="linear"),
    "logistic": Network((3, 1)),
    "network": Network((2, 5, 4)),
}
EXAMPLES = 7
LAMBDAS = (0.0, 2.5)  # without the penalty and with it, which tells the two parts' slips apart


@dataclass(frozen=True, eq=False)
class Exercise:
    network: Network
    theta: Array
    X: Array  # m × n, with no column of ones
    y: Array  # m numbers, or m labels counted from 0

    @property
    def is_network(self) -> bool:
        return len(self.network.sizes) > 2

    @property
    def Y(self) -> Array:
        """K × m"""
        return np.eye(self.network.sizes[-1])[:, self.y] if self.is_network else 1.0 * self.y[None]

    def objective(
        self, l2: float, kind: type[Objective] = Objective, Y: Array | None = None
    ) -> Objective:
        return kind(self.network, with_bias(self.X.T), self.Y if Y is None else Y, l2)

    def positions(self, by_columns: bool) -> Array:
        """Where in the engine's θ, which goes row by row, each entry of a student's θ is."""
        grids = self.network.roll(np.arange(len(self.theta)))
        return unroll([grid.T if by_columns else grid for grid in grids])


def exercise_for(model: str) -> Exercise:
    """Weights are distinct and far from 0, so that each one's share of the penalty shows."""
    network, rng = NETWORKS[model], np.random.default_rng(0)
    count = network.weight_count
    theta = rng.permutation(np.linspace(0.3, 1.3, count)) * np.resize([1, -1], count)
    X = rng.normal(size=(EXAMPLES, network.sizes[0]))
    y: Array
    if model == "linear":
        y = rng.normal(2, size=EXAMPLES).round(2)
    else:
        y = rng.permutation(EXAMPLES) % max(2, network.sizes[-1])  # every class is there
    return Exercise(network, theta.round(2), X.round(2), y)
