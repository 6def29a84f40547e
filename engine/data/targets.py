"""Converts the user's labels or units to the Y that the output layer learns, and back again."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from .features import mean_and_scale


@dataclass(frozen=True, eq=False)
class ClassTargets:
    """One unit for two classes (1 is the second class), or a unit for each class."""

    classes: Array
    units: int
    cut: float = 0.0  # of two classes, the second is predicted once its log-odds reach this
    cost_scale = 1.0

    def encode(self, y: Array) -> Array:
        return (y[:, None] == self.classes[-self.units :]).astype(float)

    def decode(self, Z: Array) -> Array:
        return self.classes[self.decide(Z.T)]

    def decide(self, z: Array) -> Array:
        return decide(z, self.cut)


def decide(z: Array, cut: float) -> Array:
    """The position of the class predicted for each column of z⁽ᴸ⁾.

    h ≥ t is the same as z ≥ log(t / (1 − t)), and z still decides where h has rounded to 0 or 1.
    """
    if z.shape[-2] == 1:
        return (z[..., 0, :] >= cut).astype(np.int8)
    if z.shape[-2] == 2:
        return (z[..., 1, :] - z[..., 0, :] > cut).astype(np.int8)
    return z.argmax(axis=-2)


def cut_at(threshold: float, positive: int) -> float:
    """The cut that predicts the `positive` class once its probability reaches `threshold`."""
    log_odds = float(np.log(threshold / (1 - threshold)))
    return log_odds if positive == 1 else -log_odds


@dataclass(frozen=True)
class NumberTargets:
    """Y = (y − mean) / scale."""

    mean: float = 0.0
    scale: float = 1.0

    @classmethod
    def standardizing(cls, y: Array) -> "NumberTargets":
        mean, scale = mean_and_scale(y)
        return cls(float(mean), float(scale))

    @property
    def cost_scale(self) -> float:
        """Turns a cost on Y into the user's units."""
        return self.scale**2

    def encode(self, y: Array) -> Array:
        return (y[:, None] - self.mean) / self.scale

    def decode(self, H: Array) -> Array:
        return H[:, 0] * self.scale + self.mean


Targets = ClassTargets | NumberTargets
