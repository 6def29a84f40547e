"""The shape of a model. With no hidden layer it is linear, logistic or softmax regression."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from numbers import Integral

import numpy as np

from .. import limits
from ..arrays import Array
from ..errors import InputError
from .activations import ACTIVATIONS
from .outputs import OUTPUTS


@dataclass(frozen=True)
class Network:
    """`sizes` lists s₁ … s_L, the units in each layer, not counting bias units."""

    sizes: Sequence[int]
    activation: str = "sigmoid"
    output: str = "sigmoid"

    def __post_init__(self) -> None:
        sizes = tuple(self.sizes)
        if len(sizes) < 2 or not all(isinstance(s, Integral) and s >= 1 for s in sizes):
            raise _invalid("sizes", self.sizes, "two or more positive whole numbers")
        object.__setattr__(self, "sizes", tuple(int(s) for s in sizes))
        if self.activation not in ACTIVATIONS:
            raise _invalid("activation", self.activation, f"one of {', '.join(ACTIVATIONS)}")
        if self.output not in OUTPUTS:
            raise _invalid("output", self.output, f"one of {', '.join(OUTPUTS)}")
        limits.require_at_most("layers", len(sizes) - 2, limits.MAX_HIDDEN_LAYERS)
        limits.require_at_most("weights", self.weight_count, limits.MAX_WEIGHTS)

    @cached_property
    def shapes(self) -> list[tuple[int, int]]:
        """Θ⁽ˡ⁾ is s_{l+1} × (s_l + 1), with the biases in column 0."""
        return [(units, inputs + 1) for inputs, units in pairwise(self.sizes)]

    @cached_property
    def weight_count(self) -> int:
        return sum(rows * columns for rows, columns in self.shapes)

    @cached_property
    def penalized(self) -> Array:
        """Unrolled like θ: True for a weight, False for a bias."""
        return unroll([np.indices(shape)[1] > 0 for shape in self.shapes])

    @cached_property
    def _spans(self) -> list[tuple[slice, tuple[int, int]]]:
        ends = accumulate((rows * columns for rows, columns in self.shapes), initial=0)
        return [
            (slice(*span), shape) for span, shape in zip(pairwise(ends), self.shapes, strict=True)
        ]

    def roll(self, theta: Array) -> list[Array]:
        """The Θ matrices, as views of the unrolled vector θ."""
        stack = theta.shape[:-1]
        return [theta[..., span].reshape(stack + shape) for span, shape in self._spans]


def unroll(thetas: Sequence[Array]) -> Array:
    """All the Θ matrices, row by row, in one vector θ: the form that optimisers work on."""
    flat = (*thetas[0].shape[:-2], -1)
    return np.concatenate([theta.reshape(flat) for theta in thetas], axis=-1)


def _invalid(setting: str, value: object, wanted: str) -> InputError:
    return InputError(
        "invalid_setting",
        f"{setting} must be {wanted}, not {value!r}",
        setting=setting,
        value=repr(value),
    )
