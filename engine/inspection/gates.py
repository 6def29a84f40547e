"""Logic gates made of sigmoid units, with the course's weights."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..model.network import Network
from ..model.propagation import hypothesis, with_bias

# One unit each, with the bias first.
AND = (-30, 20, 20)
OR = (-10, 20, 20)
NOT = (10, -20)
NOR = (10, -20, -20)  # (NOT x₁) AND (NOT x₂)


class Gate(NamedTuple):
    network: Network
    theta: tuple[float, ...]  # unrolled
    targets: tuple[int, ...]  # y for each of `rows`

    @property
    def rows(self) -> list[tuple[int, ...]]:
        """The inputs of its truth table: 00, 01, 10, 11."""
        return list(product((0, 1), repeat=self.network.sizes[0]))

    def outputs(self, theta: Sequence[float]) -> Array:
        """h on each row, with these weights."""
        x = with_bias(np.array(self.rows, float).T)
        return hypothesis(self.network, self.network.roll(np.array(theta, float)), x)[0]

    def rows_right(self, theta: Sequence[float]) -> int:
        """An h of one half, give or take rounding, has said neither 0 nor 1."""
        return int((abs(self.outputs(theta) - self.targets) < 0.5 - 1e-9).sum())


GATES = {
    "and": Gate(Network((2, 1)), AND, (0, 0, 0, 1)),
    "or": Gate(Network((2, 1)), OR, (0, 1, 1, 1)),
    "not": Gate(Network((1, 1)), NOT, (1, 0)),
    "nor": Gate(Network((2, 1)), NOR, (1, 0, 0, 0)),
    # No line has 00 and 11 on one side and 01 and 10 on the other. AND's three rows are the best.
    "xnor_alone": Gate(Network((2, 1)), AND, (1, 0, 0, 1)),
    "xnor": Gate(Network((2, 2, 1)), AND + NOR + OR, (1, 0, 0, 1)),
}
