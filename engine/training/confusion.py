"""Which classes a network takes for which."""

import numpy as np

from ..arrays import Array
from ..model.network import Network
from ..model.outputs import UNITS
from .parts import output_z


@np.errstate(all="ignore")
def confusion_matrix(network: Network, theta: Array, x: Array, y: Array) -> Array:
    """Entry (j, k) counts the examples of class j predicted as class k. θ may be a stack."""
    z = output_z(network, network.roll(theta), x)
    if len(y) == 1:  # a single unit speaks for class 1
        y, predicted = np.vstack([1 - y, y]), z[..., 0, :] >= 0
    else:
        predicted = z.argmax(axis=UNITS)
    return y @ np.eye(len(y), dtype=y.dtype)[predicted.astype(int)]
