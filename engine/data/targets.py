"""From the user's labels or units to the Y that the output layer is compared with, and back."""

from dataclasses import dataclass

from ..arrays import Array
from .features import mean_and_scale


@dataclass(frozen=True, eq=False)
class ClassTargets:
    """One unit for two classes (1 is the second class), or a unit for each class."""

    classes: Array
    units: int
    cost_scale = 1.0

    def encode(self, y: Array) -> Array:
        return (y[:, None] == self.classes[-self.units :]).astype(float)

    def decode(self, H: Array) -> Array:
        return self.classes[(H[:, 0] >= 0.5).astype(int) if self.units == 1 else H.argmax(axis=1)]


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
