"""Finding the table in a grid: titles above it, totals below it, and rows that do not fit."""

import re

import numpy as np
import pandas as pd

from ...errors import InputError
from . import limits
from .grid import Grid
from .header import Head, column_names
from .numbers import is_gap, is_number
from .options import Note, ReadOptions, note_on_lines
from .table import Table

_TOTAL = re.compile(
    r"((grand |sub)?totals?|sum|summe|gesamt|average|mean"
    r"|合\s*计|总\s*计|总和|小计|平均值?)\s*[:：]?",
    re.I,
)
_RULE = r":?[-=]{2,}:?|:-:?|-:"  # the line under the names in a Markdown table
_FOOT_ROWS = 10
_MISFIT_SHARE = 0.1  # with more rows than this too long, the file is being read the wrong way


def find_table(grid: Grid, reading: ReadOptions, sheets: tuple[str, ...]) -> Table:
    """`sheets` is empty for a text file."""
    cells, lengths = grid
    top = cells.iloc[: limits.HEAD_ROWS]
    if reading.header and reading.header > top.index[-1] - limits.HEAD_ROWS // 2:
        top = cells.loc[: reading.header + limits.HEAD_ROWS]
    rows = {line: row for line, row in _as_lists(top).items() if not _is_rule(row)}
    if not rows:
        raise InputError("empty_file", "the file is empty")
    if sheets:
        lengths = pd.Series(cells.shape[1], cells.index)  # a sheet's rows cannot be ragged
    head = Head(rows, lengths[list(rows)].to_dict())
    header = head.find_header() if reading.header is None else reading.header
    if header and header not in rows:
        raise InputError("no_such_line", f"line {header} is blank or past the end", line=header)

    first = header or next((line for line in rows if _starts_table(head, line)), min(rows))
    notes = note_on_lines("title_rows", (line for line in rows if line < first))
    below = [line for line in rows if line > header and line >= first]
    if header and len(below) > 1 and head.is_units(below[0]):
        notes += note_on_lines("units_row", [below.pop(0)])
    if not below:
        raise InputError("no_rows", "the file has column names but no rows of data")
    body = cells.loc[below[0] :]

    names = rows[header] if header else [""] * cells.shape[1]
    width = head.length
    if header and not sheets:
        names, width = _aligned(names, int(lengths[header]), head, body)
    for find_rows, code in (
        (_comments, "comment_rows"),
        (_footer, "footer_rows"),
        (_repeated_names, "repeated_header"),
    ):
        if lines := find_rows(body, names, head):
            notes += note_on_lines(code, lines)
            body = body.drop(lines)
    if not sheets:
        body, misfits = _without_misfits(body, lengths, width)
        notes += misfits
    if body.empty:
        raise InputError("no_rows", "the file has column names but no rows of data")

    kept = [j for j in body.columns[:width] if names[j] or body[j].iloc[0] or (body[j] != "").any()]
    limits.require_shape(len(body), len(kept))
    return Table(
        body[kept].set_axis(column_names([names[j] for j in kept]), axis=1),
        reading.changed(header=header),
        notes,
        sheets,
        first_is_unnamed=bool(header and kept) and not names[kept[0]],
    )


def _as_lists(cells: pd.DataFrame) -> dict[int, list[str]]:
    return dict(zip(cells.index.tolist(), cells.to_numpy(object).tolist(), strict=True))


def _is_rule(row: list[str]) -> bool:
    return all(re.fullmatch(_RULE, cell) for cell in row if cell)


def _starts_table(head: Head, line: int) -> bool:
    first = head.rows[line][0]
    return not head.is_title(line) and not (first == "#" or first.startswith("# "))


def _aligned(
    names: list[str], length: int, head: Head, body: pd.DataFrame
) -> tuple[list[str], int]:
    """The names over their own columns, and how many columns there are."""
    if names[0] == "#" and length == head.length + 1:
        return [*names[1:], ""], head.length
    names = [re.sub("^# (?!of )", "", names[0]), *names[1:]]
    if length == head.length - 1 and (body[length] != "").any() and _are_row_names(body[0]):
        return ["", *names[:-1]], head.length  # R leaves the column of row names out of its header
    return names, length


def _are_row_names(column: pd.Series) -> bool:
    first = column.iloc[:20].tolist()
    counts_up = any(first == [str(i + start) for i in range(len(first))] for start in (0, 1))
    return column.is_unique and (counts_up or not any(map(is_number, first)))


def _comments(body: pd.DataFrame, names: list[str], head: Head) -> list[int]:
    """Marked like a comment, and not shaped like data: "# of rooms" could be a category."""
    is_marked = body[0].str.match(r"#( |$)|```")
    marked = _as_lists(body[is_marked]) if is_marked.any() else {}
    return [line for line, row in marked.items() if 0 in head.numeric or not any(row[1:])]


def _repeated_names(body: pd.DataFrame, names: list[str], head: Head) -> list[int]:
    """As when two files were joined end to end."""
    named = [j for j, name in enumerate(names) if name]
    if not named or all(is_number(names[j]) for j in named):
        return []
    lines = body.index
    for j in named:
        if len(lines):
            lines = lines[body.loc[lines, j] == names[j]]
    return lines.tolist()


def _footer(body: pd.DataFrame, names: list[str], head: Head) -> list[int]:
    """Totals and remarks at the very end."""
    lines: list[int] = []
    for line, row in reversed(_as_lists(body.iloc[1:].iloc[-_FOOT_ROWS:]).items()):
        j, first = next((j, cell) for j, cell in enumerate(row) if cell)
        is_word = not is_number(first) and not is_gap(first)
        stands_alone = not any(row[j + 1 :]) and head.used > 1
        is_remark = is_word and (stands_alone or first.endswith((":", "：")))
        is_total = any(
            _TOTAL.fullmatch(cell) and (body[k] == cell).sum() == 1 for k, cell in enumerate(row)
        )
        if not (is_total or (is_remark and j == 0 and (body[j] == first).sum() == 1)):
            break
        lines.insert(0, line)
    return lines


def _without_misfits(
    body: pd.DataFrame, lengths: pd.Series, width: int
) -> tuple[pd.DataFrame, list[Note]]:
    """In a row with too many cells, nothing says which belongs where. A short one is kept."""
    too_long = np.zeros(len(body), bool)
    for j in body.columns[width:]:
        too_long |= (body[j] != "").to_numpy(bool)
    lines = body.index[too_long]
    if len(lines) > _MISFIT_SHARE * len(body):
        line, found = int(lines[0]), int(lengths[lines[0]])
        raise InputError(
            "ragged_rows",
            f"line {line} has {found} cells, but the table has {width} columns: check the "
            "separator, and put quotes around cells that contain it",
            line=line,
            found=found,
            expected=width,
        )
    body = body[~too_long] if len(lines) else body
    used = max((j + 1 for j in body.columns[:width][::-1][:3] if (body[j] != "").any()), default=0)
    too_short = body.index[lengths[body.index] < used]
    return body, note_on_lines("long_rows", lines) + note_on_lines("short_rows", too_short)
