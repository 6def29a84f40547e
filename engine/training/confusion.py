"""Which classes a network takes for which."""

import numpy as np

from ..arrays import Array
from ..model.network import Network
from .parts import output_z


@np.errstate(all="ignore")
def confusion_matrix(network: Network, theta: Array, x: Array, y: Array) -> Array:
    """Entry (j, k) counts the examples of class j that are predicted as class k."""
    z = output_z(network, network.roll(theta), x)
    # A single unit speaks for class 1.
    actual, predicted = (y[0] == 1, z[0] >= 0) if len(z) == 1 else (y.argmax(0), z.argmax(0))
    K = max(len(z), 2)
    return np.bincount(K * actual + predicted, minlength=K * K).reshape(K, K)
