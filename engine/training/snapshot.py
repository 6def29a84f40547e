"""The state of training at the end of an epoch."""

from typing import Any, NamedTuple

from ..arrays import Array


class Snapshot(NamedTuple):
    """All that is needed to carry on from the end of an epoch."""

    epoch: int
    theta: Array
    state: Any = None  # the optimiser's; None before its first step
    converged: Any = False  # in a stack, one flag for each model
    parked: Any = 0  # the weights of units that are switched off: see edits.py
