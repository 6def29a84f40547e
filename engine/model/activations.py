"""Hidden-layer activations g, each beside its derivative.

Every g′(z) here can be written in terms of a = g(z), which the forward pass has already computed.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Array


class Activation(NamedTuple):
    g: Callable[[Array], Array]
    slope: Callable[[Array], Array]  # g′(z), given a


def sigmoid(z: Array) -> Array:
    """g(z) = 1 / (1 + e⁻ᶻ). The floor on z stops an overflow, and moves g by under 10⁻³⁴."""
    return 1 / (1 + np.exp(-np.maximum(z, -80)))


def sigmoid_slope(a: Array) -> Array:
    """g′(z) = a (1 − a)"""
    return a * (1 - a)


def tanh_slope(a: Array) -> Array:
    """g′(z) = 1 − a²"""
    return 1 - a * a


def relu(z: Array) -> Array:
    """g(z) = max(z, 0)"""
    return np.maximum(z, 0)


def relu_slope(a: Array) -> Array:
    """g′(z) = 1 where z > 0, else 0. At the kink, 0 is a convention."""
    return (a > 0).astype(a.dtype)


def identity(z: Array) -> Array:
    """g(z) = z"""
    return z


ACTIVATIONS = {
    "sigmoid": Activation(sigmoid, sigmoid_slope),
    "tanh": Activation(np.tanh, tanh_slope),
    "relu": Activation(relu, relu_slope),
    "linear": Activation(identity, np.ones_like),
}
