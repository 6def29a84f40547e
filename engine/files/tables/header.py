"""Which of the first rows holds the column names, if any does."""

import re
import unicodedata
from collections import Counter
from itertools import count, pairwise

import numpy as np
import pandas as pd

from .numbers import is_gap, is_number, to_number

_UNIT = re.compile(
    r"[\[(（].*[\])）]|[kcmµμn]?[mgsl][²³23]?(/\w+[²³]?)?|[%$€£¥]|°[cf]?|k?pa|h|min|years?|days?"
    r"|units?|usd|eur|单位|元|米|厘米|千克|克|岁",
    re.I,
)
_MOST_DETAILS = 15


class Head:
    """The first rows of a grid, by line number, and what their columns usually hold."""

    def __init__(self, rows: dict[int, list[str]], lengths: dict[int, int]) -> None:
        self.rows, self.lengths = rows, lengths
        self.filled = {line: sum(map(bool, row)) for line, row in rows.items()}
        most = max(self.filled.values())
        # The lower half is below any titles, so it shows what data looks like.
        full = [line for line in rows if self.filled[line] > 1 or most == 1]
        lower = full[len(full) // 2 :] if len(full) > 4 else full[-max(1, len(full) - 1) :]
        self.length = Counter(lengths[line] for line in lower).most_common(1)[0][0]
        columns = list(zip(*(rows[line] for line in lower), strict=True))
        self.used = sum(map(any, columns))
        self.numeric = [j for j, column in enumerate(columns) if _mostly_numbers(column)]
        self._words = {
            j: Counter(row[j] for row in rows.values() if not is_gap(row[j]))
            for j in range(len(columns))
            if j not in self.numeric
        }

    def find_header(self) -> int:
        """The line of the column names, or 0."""
        above: list[int] = []
        for line in self.rows:
            if self._is_numbered_header(line) or self._is_unlike_data(line):
                return line
            if self.is_data(line) and not self._is_remark(line):
                break
            if not (self.is_title(line) or self._is_remark(line)) or self._commented_names(line):
                above.append(line)
        else:
            return above[0] if above else 0
        # Details of an export stand apart from the table; names stand right above it.
        apart = max((below for upper, below in pairwise(above) if below > upper + 1), default=0)
        return max(above, key=lambda line: (self._rank(line), line >= apart), default=0)

    def is_data(self, line: int) -> bool:
        numbers, words = self._counts(line)
        if numbers:
            return numbers >= words and not self.is_title(line)
        row = self.rows[line]
        repeats = sum(seen[row[j]] > 1 for j, seen in self._words.items())
        return repeats > words and not self.is_title(line)

    def is_title(self, line: int) -> bool:
        """Too few cells for a row of the table."""
        row = self.rows[line]
        if self.lengths[line] == self.length and self._counts(line)[0] > (self.filled[line] == 2):
            return False
        if self.filled[line] == 1:
            return self.used > 2 or (self.used == 2 and bool(row[0]))
        return 2 * self.filled[line] < self.used

    def is_units(self, line: int) -> bool:
        """For the row below the names: it has units, words or dashes in place of numbers."""
        numbers, words = self._counts(line)
        cells = [cell for cell in self.rows[line] if not is_gap(cell)]
        are_units = all(_UNIT.fullmatch(cell) for cell in cells)
        return not numbers and (words > 1 or (words == 1 and are_units) or not cells)

    def _counts(self, line: int) -> tuple[int, int]:
        """How many numbers and how many words the row has in the columns of numbers."""
        cells = [self.rows[line][j] for j in self.numeric if not is_gap(self.rows[line][j])]
        numbers = sum(map(is_number, cells))
        return numbers, len(cells) - numbers

    def _is_remark(self, line: int) -> bool:
        """A comment, or a detail such as "Rows:,150"."""
        first = self.rows[line][0]
        if first == "#":  # which may also be the name of a column of row numbers
            counts = any(row[0].isalnum() for row in self.rows.values())
            return self.lengths[line] != self.length or not counts or self._has_colon(line)
        if first.startswith(("# ", "//")):
            return True
        if self.filled[line] > 2 or is_gap(first) or is_number(first):
            return False
        is_out_of_place = self.used > 2 or (0 in self.numeric and self._counts(line)[0] > 0)
        return first.endswith((":", "：")) or (is_out_of_place and self._names_follow(line))

    def _names_follow(self, line: int) -> bool:
        """Soon below, a full row has a word in every column of numbers."""
        below = [other for other in self.rows if other > line][:_MOST_DETAILS]
        return bool(self.numeric) and any(
            self._counts(other) == (0, len(self.numeric)) and self.filled[other] >= self.used
            for other in below
        )

    def _commented_names(self, line: int) -> bool:
        """NumPy's savetxt writes "# x y"."""
        first = self.rows[line][0]
        fits = first.startswith("#") and self.filled[line] - (first == "#") == self.used
        fits = fits and not self._has_colon(line)
        return fits and line + 1 in self.rows and self.is_data(line + 1)

    def _has_colon(self, line: int) -> bool:
        """As in "# Source: a survey", cut up at its spaces."""
        return any(cell.endswith(":") for cell in self.rows[line])

    def _is_unlike_data(self, line: int) -> bool:
        """Rising numbers, such as wavelengths, each far from the numbers below it."""
        rows = [row for other, row in self.rows.items() if other >= line]
        if len(rows) < 6 or len(self.numeric) < 2 or not is_number(rows[0][self.numeric[-1]]):
            return False
        numbers = [[to_number(r[j].replace(",", "."), ".") for j in self.numeric] for r in rows]
        first, below = np.array(numbers[0]), pd.DataFrame(numbers[1:])
        steps = np.diff(first)
        is_far = abs(first - below.median()) > 2 * (below.max() - below.min())
        if any(seen[rows[0][j]] == 1 < len(seen) < 12 for j, seen in self._words.items()):
            is_round = (first % 1 == 0) & ((below % 1 > 0).mean() > 0.8)
            return bool(steps.min() > 0 and (is_far | is_round).all())  # beside a class's name
        return bool(len(steps) > 1 and np.ptp(steps) < 0.01 * steps.min() and is_far.all())

    def _is_numbered_header(self, line: int) -> bool:
        """pandas names columns 0, 1, 2, …, and people name them after years."""
        cells = [cell for cell in self.rows[line] if is_number(cell)]
        if len(cells) < 2 or not all(re.fullmatch("[0-9]{1,4}", cell) for cell in cells):
            return False
        values = [int(cell) for cell in cells]
        if {b - a for a, b in pairwise(values)} not in ({1}, {5}, {10}):
            return False
        below = [row[j] for other, row in self.rows.items() if other > line for j in self.numeric]
        if 1900 <= values[0] <= 2100:
            return not any(re.fullmatch("(19|20)[0-9]{2}", cell) for cell in below[: len(values)])
        is_unusual = len(values) > 4 or any("." in cell for cell in below)
        has_names = self._counts(line)[1] > 0
        return len(values) > 2 and values[1] <= 1 + has_names and (is_unusual or has_names)

    def _rank(self, line: int) -> tuple[bool, int]:
        names = {cell for cell in self.rows[line] if cell}
        return self.lengths[line] <= self.length + 1, min(len(names), self.used)


def _mostly_numbers(column: tuple[str, ...]) -> bool:
    cells = [cell for cell in column[-20:] if not is_gap(cell)]
    return bool(cells) and 2 * sum(map(is_number, cells)) >= len(cells)


def column_names(cells: list[str]) -> list[str]:
    """Tidy and distinct. A column with no name gets its spreadsheet letter."""
    given = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in cells]
    names: dict[str, None] = {}
    for position, name in enumerate(given):
        stem = name or _letters(position)
        if not name or name in names:
            options = (stem if copy == 1 else f"{stem} ({copy})" for copy in count(1))
            name = next(o for o in options if o not in names and o not in given)
        names[name] = None
    return list(names)


def _letters(position: int) -> str:
    before, last = divmod(position, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)
