"""One example through one neuron."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..model.activations import ACTIVATIONS
from ..model.outputs import OUTPUTS


class NeuronValues(NamedTuple):
    z: float
    h: float
    slope: float
    cost: float


def output_for(activation: str) -> str:
    """The logistic cost needs a probability. Any other h is held against y by its squared error."""
    return "sigmoid" if ACTIVATIONS[activation].g is OUTPUTS["sigmoid"].h else "linear"


def read_neuron(
    activation: str, theta: Sequence[float], x: Sequence[float], y: int
) -> NeuronValues:
    """z = θᵀ[1; x] and h = g(z). z is rounded, so that tenths which cancel give exactly 0."""
    g, slope, *_ = ACTIVATIONS[activation]
    z = np.dot([theta], np.transpose([[1.0, *x]])).round(10)
    h, output = g(z), output_for(activation)
    cost = OUTPUTS[output].loss(z if output == "sigmoid" else h, np.array(y))
    return NeuronValues(z.item(), h.item(), slope(h).item(), cost.item())
