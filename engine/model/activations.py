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
    g_tex: str
    slope_tex: str

    @property
    def has_kink(self) -> bool:
        """Whether g′ jumps at z = 0."""
        return not np.isclose(*self.slope(self.g(np.array([-1e-9, 1e-9]))))

    @property
    def saturates(self) -> bool:
        """Whether g is flat at both ends."""
        return bool((self.slope(self.g(np.array([-30.0, 30.0]))) < 1e-6).all())


def sigmoid(z: Array) -> Array:
    """g(z) = 1 / (1 + e⁻ᶻ). The floor on z stops an overflow, and moves g by under 10⁻³⁴."""
    return 1 / (1 + np.exp(-np.maximum(z, -80)))


def sigmoid_slope(a: Array) -> Array:
    """g′(z) = a (1 − a)"""
    return a * (1 - a)


def tanh_slope(a: Array) -> Array:
    """g′(z) = 1 − a²"""
    return 1 - np.square(a)


def relu(z: Array) -> Array:
    """g(z) = max(z, 0)"""
    return np.maximum(z, 0)


def relu_slope(a: Array) -> Array:
    """g′(z) = 1 where z > 0, else 0. At the kink, 0 is a convention."""
    return (a > 0).astype(a.dtype)


def identity(z: Array) -> Array:
    """g(z) = z"""
    return z


# A new one also needs its twin in the live view's JavaScript, and a name in each catalogue.
ACTIVATIONS = {
    "tanh": Activation(np.tanh, tanh_slope, r"\tanh z", "1 - a^2"),
    "relu": Activation(relu, relu_slope, r"\max(z, 0)", "[z > 0]"),
    "sigmoid": Activation(sigmoid, sigmoid_slope, "1 / (1 + e^{-z})", "a (1 - a)"),
    "linear": Activation(identity, np.ones_like, "z", "1"),
}
