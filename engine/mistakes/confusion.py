"""Which classes a network takes for which."""

import numpy as np

from ..arrays import Array
from ..data.targets import decide
from ..model.class_weights import membership
from ..model.network import Network
from ..training.parts import output_z


@np.errstate(all="ignore")
def confusion_matrix(network: Network, theta: Array, x: Array, y: Array, cut: float = 0) -> Array:
    """Entry (j, k) counts the examples of class j predicted as class k. θ may be a stack."""
    predicted, y = decide(output_z(network, network.roll(theta), x), cut), membership(y)
    return y @ np.eye(len(y), dtype=y.dtype)[predicted]
