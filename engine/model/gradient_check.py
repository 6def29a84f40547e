"""Gradient checking: backpropagation against central differences, in float64."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from .objective import Objective

EPSILON = 1e-4


@dataclass(frozen=True, eq=False)
class GradientCheck:
    indices: Array  # which entries of the unrolled θ were checked
    numerical: Array
    backprop: Array

    @property
    def relative_error(self) -> float:
        return relative_error(self.numerical, self.backprop)


def relative_error(numerical: Array, backprop: Array) -> float:
    """‖num − grad‖ / ‖num + grad‖"""
    difference = np.linalg.norm(numerical - backprop)
    with np.errstate(divide="ignore"):
        return float(difference / np.linalg.norm(numerical + backprop)) if difference else 0.0


def numerical_gradient(
    objective: Objective, theta: Array, indices: Array, epsilon: float = EPSILON
) -> Array:
    """∂J/∂θᵢ ≈ [J(θ + ε eᵢ) − J(θ − ε eᵢ)] / 2ε: two forward passes for every weight."""
    slopes = np.empty(len(indices))
    for position, i in enumerate(indices):
        nudge = np.zeros_like(theta)
        nudge[i] = epsilon
        rise = objective.cost(theta + nudge) - objective.cost(theta - nudge)
        slopes[position] = rise / (2 * epsilon)
    return slopes
