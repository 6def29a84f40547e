"""Output layers. Each supplies its hypothesis h, its loss, and its own δ⁽ᴸ⁾ = ∂loss/∂z.

z, h and y are K × m, a column per example, and a loss is one number per example. Losses are
computed from z rather than h, so they stay exact where h rounds to 0 or 1.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .activations import identity, sigmoid

UNITS = -2  # the axis that runs over a layer's units


class Output(NamedTuple):
    h: Callable[[Array], Array]
    loss: Callable[[Array, Array], Array]  # of z and y
    delta: Callable[[Array, Array], Array]  # of h and y


def squared_loss(z: Array, y: Array) -> Array:
    """½ (h − y)², where h = z"""
    return 0.5 * ((z - y) ** 2).sum(axis=UNITS)


def logistic_loss(z: Array, y: Array) -> Array:
    """−Σₖ [y log h + (1 − y) log(1 − h)], which equals Σₖ [log(1 + eᶻ) − y z]"""
    return (np.maximum(z, 0) - y * z + np.log1p(np.exp(-np.abs(z)))).sum(axis=UNITS)


def softmax(z: Array) -> Array:
    """hₖ = exp(zₖ) / Σⱼ exp(zⱼ). Subtracting the largest z changes nothing, and stops overflow."""
    exponentials = np.exp(z - z.max(axis=UNITS, keepdims=True))
    return exponentials / exponentials.sum(axis=UNITS, keepdims=True)


def softmax_loss(z: Array, y: Array) -> Array:
    """−log h_y, which equals log Σⱼ exp(zⱼ) − z_y"""
    z = z - z.max(axis=UNITS, keepdims=True)
    return np.log(np.exp(z).sum(axis=UNITS)) - (y * z).sum(axis=UNITS)


def sigmoid_squared_loss(z: Array, y: Array) -> Array:
    """½ Σₖ (hₖ − yₖ)², where h = g(z)"""
    return squared_loss(sigmoid(z), y)


def plain_delta(h: Array, y: Array) -> Array:
    """δ⁽ᴸ⁾ = h − y: each of these losses cancels the slope of its own output."""
    return h - y


def sigmoid_squared_delta(h: Array, y: Array) -> Array:
    """δ⁽ᴸ⁾ = (h − y) ⊙ h ⊙ (1 − h): squared error leaves the sigmoid's slope in."""
    return (h - y) * h * (1 - h)


OUTPUTS = {
    "linear": Output(identity, squared_loss, plain_delta),
    "sigmoid": Output(sigmoid, logistic_loss, plain_delta),
    "softmax": Output(softmax, softmax_loss, plain_delta),
    "sigmoid_squared": Output(sigmoid, sigmoid_squared_loss, sigmoid_squared_delta),
}
