"""Results that outlast a change of α or ε. They stay in the visitor's own session."""

from collections.abc import Callable
from typing import TypeVar

from engine.arrays import Array
from engine.model.objective import Objective

from .visitor import Memo

Result = TypeVar("Result")


def latest(
    memo: Memo[Result], objective: Objective, at: Array, make: Callable[[], Result]
) -> Result:
    """`make()`, which must depend only on `objective` and `at`."""
    arrays = (objective.x, objective.y, objective.l2_over_m, objective.l1_over_m, at)
    given = (array for array in (*arrays, objective.class_weights) if array is not None)
    key = objective.network, hash(tuple(array.tobytes() for array in given))
    return memo.get(key, make)
