"""Big data goes through the network in parts, so the memory of a pass does not grow with the rows.

Nothing here changes the maths.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..model.network import Network
from ..model.objective import Objective
from ..model.propagation import forward
from .pauses import before_pass

# A pass holds every unit's value for every example. This many values fit the processor's cache.
VALUES_PER_PART = 500_000


def parts(network: Network, m: int) -> list[slice]:
    """The examples to take at a time. Ordinary data is a single part."""
    size = max(1, VALUES_PER_PART // sum(network.sizes[1:]))
    return [slice(start, min(start + size, m)) for start in range(0, m or 1, size)]


def output_z(network: Network, thetas: Sequence[Array], x: Array) -> Array:
    """The output layer's z⁽ᴸ⁾, K × m, without keeping the earlier layers' values in memory."""
    each = []
    for part in parts(network, x.shape[-1]):
        before_pass.get()()
        each.append(forward(network, thetas, x[..., part])[0][-1])
    return np.concatenate(each, axis=-1)


class ObjectiveInParts(Objective):
    @cached_property
    def _part_size(self) -> int:
        return parts(self.network, self.m)[0].stop

    def output_z(self, theta: Array) -> Array:
        return output_z(self.network, self.network.roll(theta), self.x)

    def backpropagate(self, theta: Array, x: Array, y: Array) -> tuple[Array, Array]:
        """D is an average over examples, so it is the average of the parts' D, by their size."""
        m = x.shape[-1]
        if m <= self._part_size:
            before_pass.get()()
            return super().backpropagate(theta, x, y)
        outputs, D = [], np.zeros_like(theta)
        for part in parts(self.network, m):
            before_pass.get()()
            z, part_D = super().backpropagate(theta, x[..., part], y[..., part])
            outputs.append(z)
            D += (part.stop - part.start) / m * part_D
        return np.concatenate(outputs, axis=-1), D
