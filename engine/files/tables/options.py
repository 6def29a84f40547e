"""How a file is read, and the remarks that reading it leaves."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from ...experiment import Section

TextEncoding = Literal["utf-8", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]
Separator = Literal["\t", ";", ",", "|", "，", " "]  # " " stands for any run of spaces and tabs
DecimalMark = Literal[".", ","]


class ReadOptions(Section):
    """Whatever is left as None is worked out from the file."""

    encoding: TextEncoding | None = None
    separator: Separator | None = None
    decimal: DecimalMark | None = None
    header: Annotated[int, Field(ge=0)] | None = None  # the line of the column names; 0 for none
    sheet: str | None = None

    def changed(self, **fields: Any) -> "ReadOptions":
        return ReadOptions(**dict(self) | fields)


class Note(NamedTuple):
    """Something that was assumed, left out or changed. The app words it from `code`."""

    code: str
    details: dict[str, Any]


def note_on_lines(code: str, lines: Iterable[int], **details: Any) -> list[Note]:
    """One note that counts the lines and names the first few, or none if there are no lines."""
    numbers = [int(line) for line in lines]
    shown = ", ".join(map(str, numbers[:5])) + (", …" if len(numbers) > 5 else "")
    return [Note(code, {"count": len(numbers), "lines": shown, **details})] if numbers else []
