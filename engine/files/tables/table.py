"""What `read_table` returns."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral
from pathlib import Path
from types import EllipsisType
from typing import get_args

import numpy as np
import pandas as pd

from ...checks import require_one_of
from ...data.dataset import Dataset, Task, few_of
from ...errors import invalid_setting
from .cleaning import Bounds
from .columns import Kind
from .encoding import encode, guess_target, guess_task
from .parsed import ParsedTable
from .split_columns import AT_RANDOM, SplitColumns
from .split_guess import guess_splits, split_named


@dataclass(frozen=True, eq=False, repr=False)
class Table(ParsedTable):
    path: Path | None = None  # of the file, if it was read from one
    stored: pd.DataFrame = field(default_factory=pd.DataFrame)  # if it was read from a DataFrame

    @property
    def categorical(self) -> list[str]:
        return list(self.stored.select_dtypes("category"))

    def needed_splits(
        self, target: str, task: Task | None, kinds: Mapping[str, Kind]
    ) -> list[SplitColumns]:
        """Those that the rows call for, safest first. They are measured once for each target."""
        task = task or guess_task(self.column(target))
        dates = {name: kind for name, kind in kinds.items() if kind.startswith("date")}
        key = target, task, *sorted(dates.items())
        if key not in self._needed_splits:
            self._needed_splits[key] = guess_splits(self, target, task, dates)
        return self._needed_splits[key]

    def default_split(
        self, target: str | None, task: Task | None, kinds: Mapping[str, Kind]
    ) -> SplitColumns:
        target = self.column(target or guess_target(self)).name
        return next(iter(self.needed_splits(target, task, kinds)), AT_RANDOM)

    @cached_property
    def _needed_splits(self) -> dict[tuple[object, ...], list[SplitColumns]]:
        return {}

    def to_dataset(
        self,
        target: str | int | None = None,
        inputs: Sequence[str | int] | None = None,
        task: Task | None = None,
        kinds: Mapping[str, Kind] | None = None,
        *,
        log: Sequence[str | int] = (),
        bounds: Mapping[str, Bounds] | None = None,
        distinct: Sequence[str | int] = (),
        split_by: str | int | EllipsisType | None = ...,
    ) -> Dataset:
        """X and y. Columns go by name or position, and what is not given is guessed.

        target     the column to predict
        inputs     the columns to predict it from
        task       "classification" or "regression"
        kinds      overrules what a column was taken for: {"origin": "category"}, or "number"
        log        columns to take as their natural logarithms
        bounds     values at or beyond these count as missing: {"age": (None, 999)}
        distinct   a row that repeats an earlier one in all of these columns is dropped
        split_by   an id, whose rows stay together, or a time, whose latest rows are held out, or
                   None for random rows. Unless it is given, the rows are tested for the need

        >>> engine.read_table(frame).to_dataset(target="side", inputs=["u", "colour"])
        Dataset(120 rows; inputs: u, colour=blue, colour=green, colour=red; classes of side: ...)
        """
        as_stored: dict[str, Kind] = dict.fromkeys(self.categorical, "category")
        kinds = as_stored | dict(kinds or {})
        for name, kind in kinds.items():
            require_one_of(f"kinds[{name!r}]", kind, get_args(Kind))
        goal = self.column(guess_target(self) if target is None else target).name
        task = task or ("classification" if goal in self.categorical else None)
        if isinstance(split_by, EllipsisType):
            split = self.default_split(goal, task, kinds)
        elif isinstance(split_by, bool) or not isinstance(split_by, str | Integral | None):
            raise invalid_setting("split_by", split_by, "one column's name or number, or None")
        else:
            split = AT_RANDOM if split_by is None else split_named(self, split_by, goal)
        encoded = encode(self, goal, inputs, task, kinds, log, bounds, distinct, split)
        data = encoded.dataset
        if data.is_classification and goal in self.stored:
            _use_labels(data, self.stored[goal].loc[encoded.lines])
        choices = {
            "target": goal,
            "inputs": list(data.features_by_column),
            "task": data.task,
            "kinds": {self.column(key).name: kind for key, kind in kinds.items()},
            "bounds": {self.column(key).name: pair for key, pair in (bounds or {}).items()},
            "log": [self.column(key).name for key in log],
            "distinct": [self.column(key).name for key in distinct],
            "split": split,
        }
        data.made_from = self, choices
        return data

    def __repr__(self) -> str:
        groups: dict[str, list[str]] = {"numbers": [], "categories": [], "left out": []}
        for name, column in self.columns.items():
            is_number = column.kind == "number" and name not in self.categorical
            group = "left out" if column.left_out else "numbers" if is_number else "categories"
            groups[group].append(name)
        said = [f"{group}: {few_of(names)}" for group, names in groups.items() if names]
        said += [f"see .notes ({len(self.notes)})"] if self.notes else []
        return f"Table({len(self.cells):,} rows; {'; '.join(said)})"


def _use_labels(data: Dataset, stored: pd.Series) -> None:
    """True stays True and "1" stays "1", so that predictions can be compared with the column."""
    with suppress(TypeError):  # of text mixed with numbers, which cannot be sorted
        classes, index = np.unique(stored.to_numpy(), return_inverse=True)
        if np.array_equal(index, data.class_index):  # or else reading has merged some spellings
            data.y, data.classes = classes[index], classes
            data.y.flags.writeable = False
