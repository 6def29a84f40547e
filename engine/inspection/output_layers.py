"""The same z through each kind of output layer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..model.outputs import OUTPUTS


class OutputValues(NamedTuple):
    h: Array
    loss: Array
    delta: Array


def read_classes(output: str, z: Sequence[float], label: int) -> OutputValues:
    """One example with a unit for each class, of which number `label` is the true one."""
    h, loss, delta = _read(output, np.array(z)[:, None], np.eye(len(z))[:, [label]])
    return OutputValues(h[:, 0], loss[0], delta[:, 0])


def read_positive(output: str, z: Array) -> OutputValues:
    """One unit whose target is y = 1, at each value of z."""
    h, loss, delta = _read(output, z[None], np.ones((1, len(z))))
    return OutputValues(h[0], loss, delta[0])


def _read(name: str, z: Array, y: Array) -> OutputValues:
    output = OUTPUTS[name]
    h = output.h(z)
    return OutputValues(h, output.loss(z, y), output.delta(h, y))
