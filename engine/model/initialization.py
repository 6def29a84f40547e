"""Starting weights. They must differ: units that start equal get equal updates for ever."""

import numpy as np

from ..arrays import Array
from .network import Network, unroll

SMALL = 0.12  # the course's ε_init


def initial_theta(network: Network, scheme: str, seed: int) -> Array:
    """Unrolled θ. With no hidden layer there is no symmetry to break, so θ starts at 0."""
    if scheme == "zeros" or len(network.shapes) == 1:
        return np.zeros(network.weight_count)
    # A generator for each layer, so that resizing one layer leaves the others' weights alone.
    return unroll(
        [
            _layer(shape, scheme, layer == 0, np.random.default_rng([seed, layer]))
            for layer, shape in enumerate(network.shapes)
        ]
    )


def _layer(shape: tuple[int, int], scheme: str, first: bool, rng: np.random.Generator) -> Array:
    if scheme == "small":
        return rng.uniform(-SMALL, SMALL, shape)
    units, inputs = shape[0], shape[1] - 1
    variance = 2 / inputs if scheme == "he" else 2 / (inputs + units)
    theta = rng.standard_normal(shape)
    theta[:, 1:] *= np.sqrt(variance)
    # N(0, 1) biases spread the first layer's boundaries out; at 0, all would cross the origin.
    if not first:
        theta[:, 0] = 0
    return theta
