"""Optimisers that follow the gradient D with a learning rate α.

Each is a pair of pure functions. `init` makes the state, and `update` returns a new θ and a new
state, so a run can be resumed or branched from any step.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array

MOMENTUM = 0.9
BETA_1 = 0.9
BETA_2 = 0.99  # forgets faster than the usual 0.999, which suits runs of a few hundred steps
EPSILON = 1e-8

AdamState = tuple[int, Array, Array]


class Optimizer(NamedTuple):
    init: Callable[[Array], Any]
    update: Callable[[Array, Array, Any, float], tuple[Array, Any]]


def gradient_descent(theta: Array, D: Array, state: None, alpha: float) -> tuple[Array, None]:
    """Θ := Θ − α D"""
    return theta - alpha * D, state


def momentum(theta: Array, D: Array, velocity: Array, alpha: float) -> tuple[Array, Array]:
    """v := β v + D,  Θ := Θ − α v"""
    velocity = MOMENTUM * velocity + D
    return theta - alpha * velocity, velocity


def adam(theta: Array, D: Array, state: AdamState, alpha: float) -> tuple[Array, AdamState]:
    """v := β₁ v + (1 − β₁) D,  s := β₂ s + (1 − β₂) D²,  Θ := Θ − α v̂ / (√ŝ + ε)

    v and s start at 0, which v̂ = v / (1 − β₁ᵗ) and ŝ = s / (1 − β₂ᵗ) make up for.
    """
    t, v, s = state
    t += 1
    v = BETA_1 * v + (1 - BETA_1) * D
    s = BETA_2 * s + (1 - BETA_2) * D * D
    step = alpha / (1 - BETA_1**t) * v / (np.sqrt(s / (1 - BETA_2**t)) + EPSILON)
    return theta - step, (t, v, s)


OPTIMIZERS = {
    "gd": Optimizer(lambda theta: None, gradient_descent),
    "momentum": Optimizer(np.zeros_like, momentum),
    "adam": Optimizer(lambda theta: (0, np.zeros_like(theta), np.zeros_like(theta)), adam),
}
