"""The cost J and its gradient D, as functions of the unrolled weights θ."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, as_matrix, require_size
from ..errors import InputError
from .network import Network, unroll
from .outputs import OUTPUTS
from .propagation import accumulate, backward, forward, output_z, parts, with_bias


class Objective:
    """What training minimises.

    x is (n + 1) × m, with its bias row, and y is K × m. For a stack of models, give them a
    leading axis, and give `l2` and `l1` one value for each model.
    """

    def __init__(
        self, network: Network, x: Array, y: Array, l2: ArrayLike = 0.0, l1: ArrayLike = 0.0
    ) -> None:
        self.network, self.x, self.y = network, x, y
        self.m = x.shape[-1]
        self._part_size = parts(network, self.m)[0].stop
        # λ/m for each entry of θ, and 0 for the biases, which are in neither penalty.
        self.l2_rate = (np.multiply.outer(l2, network.penalized) / self.m).astype(x.dtype)
        self.l1_rate = (np.multiply.outer(l1, network.penalized) / self.m).astype(x.dtype)
        self.has_l1 = bool(np.any(l1))

    def cost(self, theta: Array) -> Array:
        """J = (1/m) Σ loss + penalty"""
        return self.mean_loss(theta) + self.penalty(theta)

    def mean_loss(self, theta: Array) -> Array:
        """(1/m) Σ loss: the cost without its penalty, as in J_train."""
        return self._mean_loss(output_z(self.network, self.network.roll(theta), self.x))

    def penalty(self, theta: Array) -> Array:
        """(λ/2m) Σ Θ² + (λ₁/m) Σ |Θ|"""
        return (self.l2_rate / 2 * theta**2 + self.l1_rate * np.abs(theta)).sum(axis=-1)

    def gradient(self, theta: Array, batch: tuple[Array, Array] | None = None) -> Array:
        """D, on all examples or on a mini-batch (x, y)."""
        x, y = batch or (self.x, self.y)
        _, D = self.forward_and_back(theta, x, y)
        return D

    def cost_and_gradient(self, theta: Array) -> tuple[Array, Array]:
        """J and D from one forward pass."""
        z, D = self.forward_and_back(theta, self.x, self.y)
        return self._mean_loss(z) + self.penalty(theta), D

    def average_and_penalize(self, Deltas: list[Array], examples: int, theta: Array) -> Array:
        """D = Δ/m + (λ/m) Θ + (λ₁/m) sign Θ

        In a mini-batch Δ is averaged over the batch, while the penalty still divides by all m.
        """
        D = unroll(Deltas) / examples + self.l2_rate * theta
        return D + self.l1_rate * np.sign(theta) if self.has_l1 else D

    def forward_and_back(self, theta: Array, x: Array, y: Array) -> tuple[Array, Array]:
        """z⁽ᴸ⁾ and D."""
        if x.shape[-1] > self._part_size:
            return self._in_parts(theta, x, y)
        thetas = self.network.roll(theta)
        z, a = forward(self.network, thetas, x)
        deltas = backward(self.network, thetas, z, a, y)
        return z[-1], self.average_and_penalize(accumulate(deltas, a), x.shape[-1], theta)

    def _in_parts(self, theta: Array, x: Array, y: Array) -> tuple[Array, Array]:
        """D is an average over examples, so it is the average of the parts' D, by their size."""
        m, outputs, D = x.shape[-1], [], np.zeros_like(theta)
        for part in parts(self.network, m):
            z, part_D = self.forward_and_back(theta, x[..., part], y[..., part])
            outputs.append(z)
            D += (part.stop - part.start) / m * part_D
        return np.concatenate(outputs, axis=-1), D

    def _mean_loss(self, z: Array) -> Array:
        return OUTPUTS[self.network.output].loss(z, self.y).mean(axis=-1)


def checked_objective(
    network: Network, thetas: Sequence[ArrayLike], X: ArrayLike, Y: ArrayLike, l2: float, l1: float
) -> tuple[Objective, Array]:
    """The float64 objective and θ for a user's arrays: X is m × n and Y is m × K."""
    X, Y = as_matrix(X, "X"), as_matrix(Y, "Y")
    matrices = [as_matrix(theta, "thetas") for theta in thetas]
    require_size("the number of columns in X", X.shape[1], network.sizes[0])
    require_size("the shape of Y", Y.shape, (len(X), network.sizes[-1]))
    require_size("the shapes of thetas", [theta.shape for theta in matrices], network.shapes)
    for name, strength in (("l2", l2), ("l1", l1)):
        if not 0 <= strength < np.inf:
            raise InputError(
                "invalid_setting",
                f"{name} must be finite and not negative, not {strength}",
                setting=name,
                value=str(strength),
            )
    return Objective(network, with_bias(X.T), Y.T, l2, l1), unroll(matrices)


def cost_and_gradient(
    network: Network,
    thetas: Sequence[ArrayLike],
    X: ArrayLike,
    Y: ArrayLike,
    l2: float = 0.0,
    l1: float = 0.0,
) -> tuple[float, list[Array]]:
    """J, and the D matrices, shaped like `thetas`. X is m × n and Y is m × K."""
    objective, theta = checked_objective(network, thetas, X, Y, l2, l1)
    cost, gradient = objective.cost_and_gradient(theta)
    return float(cost), network.roll(gradient)
