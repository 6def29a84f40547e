"""The cost J and its gradient D, as functions of the unrolled weights θ."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from .class_weights import weighted_loss
from .network import Network, unroll
from .outputs import OUTPUTS
from .propagation import accumulate, backward, forward


class Objective:
    """What training minimises. `l2` is λ, and `l1` is λ₁.

    x is (n + 1) × m, with its bias row, and y is K × m. For a stack of models, give them a
    leading axis, and give `l2`, `l1` and any `class_weights` one entry for each model.
    """

    def __init__(
        self,
        network: Network,
        x: Array,
        y: Array,
        l2: ArrayLike = 0.0,
        l1: ArrayLike = 0.0,
        class_weights: Array | None = None,
    ) -> None:
        self.network, self.x, self.y, self.class_weights = network, x, y, class_weights
        self.m = m = x.shape[-1]
        # A column, so that each model of a stack meets its own value.
        self.l2_over_m = (np.asarray(l2) / m).astype(x.dtype)[..., None]
        self.l1_over_m = (np.asarray(l1) / m).astype(x.dtype)[..., None]
        self.has_l1 = bool(np.any(l1))

    def cost(self, theta: Array) -> Array:
        """J = (1/m) Σ loss + penalty"""
        return self.mean_loss(self.output_z(theta)) + self.penalty(theta)

    def output_z(self, theta: Array) -> Array:
        """z⁽ᴸ⁾ of every example."""
        z, _ = forward(self.network, self.network.roll(theta), self.x)
        return z[-1]

    def mean_loss(self, z: Array) -> Array:
        """(1/m) Σ w · loss: the cost without its penalty, as in J_train. w is 1 by default."""
        loss = OUTPUTS[self.network.output].loss(z, self.y)
        return weighted_loss(loss, self.y, self.class_weights).mean(axis=-1)

    def penalty(self, theta: Array) -> Array:
        """(λ/2m) Σ Θ² + (λ₁/m) Σ |Θ|, leaving the biases out."""
        weights = self.network.without_biases(theta)
        return (self.l2_over_m / 2 * weights**2 + self.l1_over_m * np.abs(weights)).sum(axis=-1)

    def backpropagate(self, theta: Array, x: Array, y: Array) -> tuple[Array, Array]:
        """z⁽ᴸ⁾ and D for these examples: all of them, or a mini-batch."""
        thetas = self.network.roll(theta)
        z, a = forward(self.network, thetas, x)
        deltas = backward(self.network, thetas, z, a, y, self.class_weights)
        Deltas = accumulate(deltas, a)
        return z[-1], self.average_and_penalize(Deltas, x.shape[-1], theta)

    def average_and_penalize(self, Deltas: list[Array], examples: int, theta: Array) -> Array:
        """D = Δ/m + (λ/m) Θ + (λ₁/m) sign Θ, and for a bias Δ/m alone.

        In a mini-batch Δ is averaged over the batch, while the penalty still divides by all m.
        """
        weights = self.network.without_biases(theta)
        D = unroll(Deltas) / examples + self.l2_over_m * weights
        if self.has_l1:
            D += self.l1_over_m * np.sign(weights)
        return D

    def gradient(self, theta: Array) -> Array:
        _, D = self.backpropagate(theta, self.x, self.y)
        return D

    def cost_and_gradient(self, theta: Array) -> tuple[Array, Array]:
        """J and D from one forward pass."""
        z, D = self.backpropagate(theta, self.x, self.y)
        return self.mean_loss(z) + self.penalty(theta), D
