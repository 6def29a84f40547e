"""A user's table: its cells as they were written, and its columns as they were understood."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pandas as pd

from ...arrays import Array
from ...errors import InputError
from . import limits
from .columns import Column, Place, Spelling, read_column, read_labels, read_numbers
from .grid import SPACES
from .marks import Decimals, settle_marks, thousands_notes
from .numbers import as_text, as_unambiguous_text, is_gap
from .options import Note, ReadOptions

Edit = tuple[int, str, str]  # a line, a column's name, and the cell's new text


@dataclass(frozen=True, eq=False)
class ParsedTable:
    cells: pd.DataFrame = field(repr=False)  # indexed by line number
    settled: ReadOptions  # with `decimal` only if the user gave it
    layout_notes: list[Note] = field(default_factory=list, repr=False)
    sheets: tuple[str, ...] = ()
    parts: pd.Series | None = field(default=None, repr=False)  # 0, 1, 2 as in Split, by line
    image_order: Literal["C", "F"] | None = None
    first_is_unnamed: bool = False  # under a header that names the rest, as pandas and R write
    skipped: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)  # lines left out
    marks_as_read: Decimals | None = field(default=None, repr=False)  # so no edit changes them

    @cached_property
    def frame(self) -> pd.DataFrame:
        """Every column, as floats or text, with NaN for a gap."""
        values = {name: column.values for name, column in self.columns.items()}
        return pd.DataFrame(values).reset_index(drop=True)

    @cached_property
    def columns(self) -> dict[str, Column]:
        places: dict[int, Place] = {0: "first_unnamed" if self.first_is_unnamed else "first"}
        return {
            name: read_column(name, self.cells[name], self._spelling(name), places.get(j, "later"))
            for j, name in enumerate(self.cells)
        }

    @cached_property
    def marks(self) -> Decimals:
        return self.marks_as_read or settle_marks(self.cells, self.settled)

    @cached_property
    def missing_words(self) -> list[str]:
        """The words, such as "NA", that were taken for a gap."""
        written = self.cells.select_dtypes(exclude="number")
        gaps = (self.cells[name][self.columns[name].values.isna()] for name in written)
        return sorted({word for cells in gaps for word in cells.unique() if word and is_gap(word)})

    @property
    def reading(self) -> ReadOptions:
        """What was assumed, or given."""
        return self.settled.changed(decimal=self.marks.usual)

    @property
    def notes(self) -> list[Note]:
        by_column = [note for column in self.columns.values() for note in column.notes]
        return self.layout_notes + self.marks.notes + by_column

    def column(self, key: str | int) -> Column:
        names = list(self.columns)
        if isinstance(key, int) and -len(names) <= key < len(names):
            key = names[key]
        elif isinstance(key, str) and key not in names:
            key = " ".join(key.split())  # as the names were tidied
        if key not in self.columns:
            raise InputError(
                "unknown_column",
                f"there is no column {key!r}; the table has {', '.join(names[:30])}",
                column=str(key),
            )
        return self.columns[str(key)]

    def numbers(self, name: str) -> tuple[Array, list[Note]]:
        """Any column as numbers, with notes on the cells that are not."""
        column = self.columns[name]
        if column.kind == "number":
            return column.values.to_numpy(), column.notes
        numbers, _, notes = read_numbers(name, self.cells[name], self._spelling(name))
        return numbers, notes

    def labels(self, name: str) -> pd.Series:
        """Any column as text. Equal numbers get equal text, however they were written."""
        column = self.columns[name]
        if column.kind == "category":
            return column.values
        written = read_labels(self.text(self.cells[name]), self._spelling(name))
        return column.values.map(as_text, na_action="ignore").astype("str").fillna(written)

    def edited(self, edits: Sequence[Edit], removed: Collection[int]) -> Self:
        """An edit on a line that is not in the table adds a row."""
        if not edits and not removed:
            return self
        lines = self.cells.index.union(pd.Index({line for line, _, _ in edits}, dtype=int))
        limits.require_shape(len(lines) - len(removed), self.cells.shape[1])
        changes: dict[str, dict[int, str]] = {name: {} for name in self.cells}
        for line, name, text in edits:
            changes[self.column(name).name][line] = text.strip(SPACES)
        columns, doubts = {}, list(self.marks.notes)
        for name, changed in changes.items():
            cells = self.text(self.cells[name]) if changed else self.cells[name]
            cells = cells.reindex(lines, fill_value=np.nan if cells.dtype.kind == "f" else "")
            if changed:
                cells.loc[list(changed)] = typed = list(changed.values())
                doubts += thousands_notes(name, typed, self.marks.by_column[name])
            columns[name] = cells
        kept = pd.DataFrame(columns).drop(list(removed), errors="ignore")
        if kept.empty:
            raise InputError("no_rows", "no rows of data are left")
        parts = None if self.parts is None else self.parts.reindex(kept.index, fill_value=0)
        marks = self.marks._replace(notes=doubts)
        return replace(self, cells=kept, parts=parts, marks_as_read=marks)

    def reread(self, reading: ReadOptions) -> Self:
        """The same cells with other decimal marks, or other words for missing."""
        return replace(self, settled=reading, marks_as_read=None)

    @staticmethod
    def text(cells: pd.Series) -> pd.Series:
        """Cells as they were written. Those of a .mat file never were."""
        return cells.map(as_unambiguous_text).astype("str") if cells.dtype.kind == "f" else cells

    def _spelling(self, name: str) -> Spelling:
        old_mark = self.marks.usual if self.settled.rules == 1 else None
        return Spelling(self.marks.by_column[name], self.settled.not_missing, old_mark)
