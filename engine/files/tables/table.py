"""What `read_table` returns."""

from collections.abc import Mapping, Sequence

from ...data.dataset import Dataset, Task
from .cleaning import Bounds
from .columns import Kind
from .encoding import encode
from .parsed import ParsedTable


class Table(ParsedTable):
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
        """Columns go by name or position, and what is not given is guessed.

        `kinds` overrules what a column was taken for: {"origin": "category"}. The columns in `log`
        are taken as their natural logarithms. Values at or beyond `bounds` count as missing:
        {"age": (None, 999)}. A row that repeats an earlier one in all of `distinct` is dropped.
        """
        return encode(self, target, inputs, task, kinds, log, bounds, distinct).dataset
