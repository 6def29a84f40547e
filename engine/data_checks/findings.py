"""What a check can find, each with its evidence. `rows` counts the rows that were looked at."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from ..arrays import Array


@dataclass(frozen=True)
class RareClass:
    """Always giving the commonest answer is wrong on only `guessing` of the rows."""

    code: Literal["rare_class"] = field(default="rare_class", init=False)
    label: Any  # of the rarest class
    members: int
    rows: int
    guessing: float


@dataclass(frozen=True)
class Duplicates:
    """More rows repeat an earlier one, in every input and the target, than chance explains."""

    code: Literal["duplicates"] = field(default="duplicates", init=False)
    repeats: int
    rows: int
    crossing: int  # of the `held_out` cross-validation rows, those with a copy in training
    held_out: int


@dataclass(frozen=True)
class Leak:
    """An input that gives the answer away. For regression, errors are shares of rank variance."""

    code: Literal["leak"] = field(default="leak", init=False)
    column: str
    error: float  # of a rule that reads this column alone
    guessing: float  # of the best constant answer
    rows: int


@dataclass(frozen=True)
class Outliers:
    """Values far from the rest of their column. The rest run from `low` to `high`."""

    code: Literal["outliers"] = field(default="outliers", init=False)
    column: str
    in_target: bool
    positions: tuple[int, ...]  # rows of the data set, counted from 0
    values: tuple[float, ...]  # one for each position
    low: float
    high: float
    is_placeholder: bool  # each is a number such as −9999, which people write for "unknown"

    def among(self, rows: Array) -> "Outliers":
        positions, values = np.array(self.positions), np.array(self.values)
        kept = np.isin(positions, rows)
        return replace(
            self, positions=tuple(positions[kept].tolist()), values=tuple(values[kept].tolist())
        )


@dataclass(frozen=True)
class Zeros:
    """Zeros that seem to mean "not measured". The other values run from `low` to `high`."""

    code: Literal["zeros"] = field(default="zeros", init=False)
    column: str
    in_target: bool
    positions: tuple[int, ...]
    rows: int
    low: float
    high: float


@dataclass(frozen=True)
class WildTestCells:
    """`wild` of the test rows hold wild values, and make up `share` of a model's test error."""

    code: Literal["wild_test"] = field(default="wild_test", init=False)
    cells: tuple[Outliers, ...]
    wild: int
    rows: int
    share: float


@dataclass(frozen=True)
class DependentRows:
    """The rows depend on each other along the column `by`, but are split at random."""

    code: Literal["dependent"] = field(default="dependent", init=False)
    by: str
    is_time: bool


DataFinding = RareClass | Duplicates | Leak | Outliers | Zeros | WildTestCells | DependentRows
