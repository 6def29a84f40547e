"""What `read_table` returns."""

from collections.abc import Mapping, Sequence

from ...data.dataset import Dataset, Task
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
    ) -> Dataset:
        """Columns go by name or position, and what is not given is guessed.

        `kinds` overrules what a column was taken for: {"origin": "category"}.
        """
        return encode(self, target, inputs, task, kinds).dataset
