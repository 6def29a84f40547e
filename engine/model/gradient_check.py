"""Gradient checking: backpropagation against central differences, in float64."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..errors import InputError
from .network import Network
from .objective import Objective, checked_objective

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


def check_gradient(
    network: Network,
    thetas: Sequence[ArrayLike],
    X: ArrayLike,
    Y: ArrayLike,
    l2: float = 0.0,
    l1: float = 0.0,
    *,
    epsilon: float = EPSILON,
    sample: int = 1000,
) -> GradientCheck:
    """Check every weight, or a fixed random `sample` of them if there are more."""
    if not (0 < epsilon < np.inf and sample >= 1):
        raise InputError(
            "invalid_setting",
            "epsilon and sample must be positive",
            setting="epsilon, sample",
            value=f"{epsilon}, {sample}",
        )
    objective, theta = checked_objective(network, thetas, X, Y, l2, l1)
    indices = np.sort(np.random.default_rng(0).permutation(len(theta))[:sample])
    numerical = numerical_gradient(objective, theta, indices, epsilon)
    return GradientCheck(indices, numerical, objective.gradient(theta)[indices])
