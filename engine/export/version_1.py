"""Rewrites a recipe stored in version 1, so that it gives the rows and values that it gave then.

That version stored the encoding, separator, header, target, inputs and task, but guessed the rest
on every opening. Its guesses at decimal marks and dates are made here once more, and written into
the recipe. `rules=1` switches off what the reader has learnt since.
"""

import re

from ..files.tables.columns import Spelling, read_numbers
from ..files.tables.numbers import AMBIGUOUS, OTHER_MARK, evident_mark
from ..files.tables.options import DecimalMark
from ..files.tables.source import Source
from ..files.tables.table import Table


def migrated(source: Source) -> Source:
    recipe = source.recipe
    reading = recipe.reading.changed(rules=1)
    table = source.changed(reading=reading).read().edited(recipe.edits, recipe.removed)
    if reading.decimal is None:
        mark = _usual_mark(table)
        reading = reading.changed(decimal=mark, marks=_other_marks(table, mark))
    table = table.reread(reading)
    dates = [name for name, column in table.columns.items() if column.date_kind]
    return source.changed(reading=reading, kinds=dict.fromkeys(dates, "category") | recipe.kinds)


def _usual_mark(table: Table) -> DecimalMark:
    written = table.cells.select_dtypes(exclude="number")
    sample = written.iloc[:: 1 + written.size // 5_000].to_numpy(object).ravel()
    has_comma = any("," in text and re.fullmatch(AMBIGUOUS, text) for text in sample)
    return evident_mark(sample) or ("," if has_comma and table.settled.separator == ";" else ".")


def _other_marks(table: Table, mark: DecimalMark) -> dict[str, DecimalMark]:
    other = OTHER_MARK[mark]
    return {
        str(name): other
        for name, cells in table.cells.select_dtypes(exclude="number").items()
        if evident_mark(cells.iloc[:: 1 + len(cells) // 200]) == other
        and any(note.code == "other_mark" for note in read_numbers("", cells, Spelling(mark))[2])
    }
