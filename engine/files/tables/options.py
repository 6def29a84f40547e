"""How a file is read, and the remarks that reading it leaves."""

import codecs
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any, Literal, NamedTuple

import pandas as pd
from pydantic import AfterValidator, Field

from ...experiment import Section
from . import limits

Separator = Literal["\t", ";", ",", "|", "，", " "]  # " " stands for any run of spaces and tabs
DecimalMark = Literal[".", ","]
Line = Annotated[int, Field(ge=1, le=2 * limits.MAX_LINES)]

# Python has other codecs, such as punycode, in which no table is saved.
_ENCODINGS = r"utf-(8|16|32)|ascii|cp\d|iso8859|gb|big5|euc|shift_jis|koi8|mac-|tis"


def _standard_name(encoding: str) -> str:
    with suppress(LookupError):
        if re.match(_ENCODINGS, name := codecs.lookup(encoding).name):
            return name
    raise ValueError("the name of a text encoding")


class ReadOptions(Section):
    """Whatever is left as None is worked out from the file."""

    encoding: Annotated[str, AfterValidator(_standard_name)] | None = None
    separator: Separator | None = None
    decimal: DecimalMark | None = None
    header: Annotated[int, Field(ge=0)] | None = None  # the line of the column names; 0 for none
    sheet: str | None = None
    marks: dict[str, DecimalMark] = Field(default_factory=dict)  # of single columns
    keep: tuple[Line, ...] = ()  # lines that are examples, whatever they look like
    skip: tuple[Line, ...] = ()  # and lines that are not
    not_missing: tuple[str, ...] = ()  # words such as "NA" that are values
    # Saved work must open as it was read, so a rule that changes rows or values raises this number.
    rules: Literal[1, 2] = 2

    def changed(self, **fields: Any) -> "ReadOptions":
        return ReadOptions(**dict(self) | fields)


class Note(NamedTuple):
    """Something that was assumed, left out or changed. The app words it from `code`."""

    code: str
    details: dict[str, Any]


def listed(items: Sequence[object], most: int = 12) -> str:
    return ", ".join(map(str, items[:most])) + (", …" if len(items) > most else "")


def note_on_lines(code: str, lines: Sequence[int] | pd.Index, **details: Any) -> list[Note]:
    """One note that counts the lines and names the first few, or none if there are no lines."""
    details = {"count": len(lines), "lines": listed(list(lines), 5), **details}
    return [Note(code, details)] if len(lines) else []


def note_on_cells(code: str, column: str, cells: pd.Series) -> list[Note]:
    return note_on_lines(code, cells.index, column=column, example=next(iter(cells), ""))
