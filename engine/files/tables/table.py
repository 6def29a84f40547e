"""What `read_table` returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from ...checks import require_one_of
from ...data.dataset import Dataset, Task, few_of
from .cleaning import Bounds
from .columns import Kind
from .encoding import encode
from .parsed import ParsedTable


@dataclass(frozen=True, eq=False, repr=False)
class Table(ParsedTable):
    path: Path | None = None  # of the file, if it was read from one
    categories: tuple[str, ...] = ()  # the columns that a DataFrame held as categorical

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
    ) -> Dataset:
        """X and y. Columns go by name or position, and what is not given is guessed.

        target     the column to predict
        inputs     the columns to predict it from
        task       "classification" or "regression"
        kinds      overrules what a column was taken for: {"origin": "category"}, or "number"
        log        columns to take as their natural logarithms
        bounds     values at or beyond these count as missing: {"age": (None, 999)}
        distinct   a row that repeats an earlier one in all of these columns is dropped

        >>> engine.read_table(frame).to_dataset(target="side", inputs=["u", "colour"])
        Dataset(120 rows; inputs: u, colour=blue, colour=green, colour=red; classes of side: ...)
        """
        as_stored: dict[str, Kind] = dict.fromkeys(self.categories, "category")
        kinds = as_stored | dict(kinds or {})
        for name, kind in kinds.items():
            require_one_of(f"kinds[{name!r}]", kind, get_args(Kind))
        data = encode(self, target, inputs, task, kinds, log, bounds, distinct).dataset
        choices = {
            "target": data.target_column,
            "inputs": list(data.features_by_column),
            "task": data.task,
            "kinds": {self.column(key).name: kind for key, kind in kinds.items()},
            "bounds": {self.column(key).name: pair for key, pair in (bounds or {}).items()},
            "log": [self.column(key).name for key in log],
            "distinct": [self.column(key).name for key in distinct],
        }
        data.made_from = self, choices
        return data

    def __repr__(self) -> str:
        groups: dict[str, list[str]] = {"numbers": [], "categories": [], "left out": []}
        for name, column in self.columns.items():
            is_number = column.kind == "number" and name not in self.categories
            group = "left out" if column.left_out else "numbers" if is_number else "categories"
            groups[group].append(name)
        said = [f"{group}: {few_of(names)}" for group, names in groups.items() if names]
        said += [f"see .notes ({len(self.notes)})"] if self.notes else []
        return f"Table({len(self.cells):,} rows; {'; '.join(said)})"
