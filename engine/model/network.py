"""The shape of a model. With no hidden layer it is linear, logistic or softmax regression."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from .. import limits
from ..arrays import Array
from ..checks import as_layer_sizes, require_one_of
from .activations import ACTIVATIONS
from .outputs import OUTPUTS


@dataclass(frozen=True)
class Network:
    """The layers of a model, without its weights.

    sizes        s₁ … s_L, the units in each layer, not counting bias units
    activation   of the hidden layers: "sigmoid", "tanh", "relu" or "linear"
    output       "sigmoid", "softmax", "sigmoid_squared" or "linear"

    >>> engine.Network([400, 25, 10]).shapes
    [(25, 401), (10, 26)]
    """

    sizes: Sequence[int]
    activation: str = "sigmoid"
    output: str = "sigmoid"

    def __post_init__(self) -> None:
        object.__setattr__(self, "sizes", as_layer_sizes(self.sizes))
        require_one_of("activation", self.activation, ACTIVATIONS)
        require_one_of("output", self.output, OUTPUTS)
        limits.require_at_most("weights", self.weight_count, limits.MAX_WEIGHTS)

    @cached_property
    def shapes(self) -> list[tuple[int, int]]:
        """Θ⁽ˡ⁾ is s_{l+1} × (s_l + 1), with the biases in column 0."""
        return [(units, inputs + 1) for inputs, units in pairwise(self.sizes)]

    @cached_property
    def weight_count(self) -> int:
        return sum(rows * columns for rows, columns in self.shapes)

    @cached_property
    def is_weight(self) -> Array:
        """Unrolled like θ: True for a weight, False for a bias."""
        return unroll([np.indices(shape)[1] > 0 for shape in self.shapes])

    def without_biases(self, theta: Array) -> Array:
        """θ with column 0 of each Θ set to 0, which keeps the biases out of the penalty."""
        return theta * self.is_weight

    @cached_property
    def _spans(self) -> list[tuple[slice, tuple[int, int]]]:
        ends = np.cumsum([0, *(rows * columns for rows, columns in self.shapes)]).tolist()
        return [(slice(*ends[i : i + 2]), shape) for i, shape in enumerate(self.shapes)]

    def roll(self, theta: Array) -> list[Array]:
        """The Θ matrices, as views of the unrolled vector θ."""
        stack = theta.shape[:-1]
        return [theta[..., span].reshape(stack + shape) for span, shape in self._spans]


def unroll(thetas: Sequence[Array]) -> Array:
    """All the Θ matrices, row by row, in one vector θ: the form that optimisers work on."""
    flat = (*thetas[0].shape[:-2], -1)
    return np.concatenate([theta.reshape(flat) for theta in thetas], axis=-1)
