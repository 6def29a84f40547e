"""Finding the table in a grid: titles above it, totals below it, and rows that do not fit."""

import re

import numpy as np
import pandas as pd

from ...errors import InputError
from . import limits
from .grid import Grid
from .header import Head, column_names
from .numbers import OTHER_MARK, is_gap, is_number, to_number, to_numbers
from .options import DecimalMark, ReadOptions, note_on_lines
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
    skipped = {"title_rows": [line for line in rows if line < first]}
    below = [line for line in rows if line > header and line >= first]
    if header and len(below) > 1 and head.is_units(below[0]):
        skipped["units_row"] = [below.pop(0)]
    if not below:
        raise InputError("no_rows", "the file has column names but no rows of data")
    body = cells.loc[below[0] :]

    names = rows[header] if header else [""] * cells.shape[1]
    width = head.length
    if header and not sheets:
        names, width = _aligned(names, int(lengths[header]), head, body)
    for code, find_rows in (
        ("comment_rows", lambda body: _comments(body, head)),
        ("footer_rows", lambda body: _footer(body, head, reading.rules)),
        ("repeated_header", lambda body: _repeated_names(body, names)),
        ("long_rows", lambda body: _long_rows(body, lengths, width)),
    ):
        if lines := find_rows(body):
            skipped[code], body = lines, body.drop(lines)
    keep, skip = set(reading.keep) - {header}, reading.skip
    if keep or skip:
        body = cells[cells.index.isin({*body.index, *keep}.difference(skip))]
    notes = [
        n for code, lines in skipped.items() for n in note_on_lines(code, sorted({*lines} - keep))
    ]
    used = max((j + 1 for j in body.columns[:width][-3:] if (body[j] != "").any()), default=0)
    notes += note_on_lines("short_rows", body.index[lengths[body.index] < used])
    if body.empty:
        raise InputError("no_rows", "the file has column names but no rows of data")

    kept = [j for j in body.columns[:width] if names[j] or body[j].iloc[0] or (body[j] != "").any()]
    limits.require_shape(len(body), len(kept))
    limits.require_written(len(body), len(kept), int(lengths.sum()))
    return Table(
        body[kept].set_axis(column_names([names[j] for j in kept]), axis=1),
        reading.changed(header=header),
        notes,
        sheets,
        first_is_unnamed=bool(header and kept) and not names[kept[0]],
        skipped=cells.loc[sorted(line for lines in skipped.values() for line in lines)],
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


def _comments(body: pd.DataFrame, head: Head) -> list[int]:
    """Marked like a comment, and not shaped like data: "# of rooms" could be a category."""
    is_marked = body[0].str.match(r"#( |$)|```")
    marked = _as_lists(body[is_marked]) if is_marked.any() else {}
    return [line for line, row in marked.items() if 0 in head.numeric or not any(row[1:])]


def _repeated_names(body: pd.DataFrame, names: list[str]) -> list[int]:
    """As when two files were joined end to end."""
    if all(is_number(name) for name in names if name):
        return []
    lines = body.index
    for j, name in enumerate(names):
        if name and len(lines):
            lines = lines[body.loc[lines, j] == name]
    return lines.tolist()


def _footer(body: pd.DataFrame, head: Head, rules: int) -> list[int]:
    """Totals and remarks at the very end."""
    ending = _as_lists(body.iloc[1:].iloc[-_FOOT_ROWS:])
    lines: list[int] = []
    labelled: list[int] = []  # rows such as "Std dev", which are no examples if a total is above
    for line, row in reversed(ending.items()):
        j, first = next((j, cell) for j, cell in enumerate(row) if cell)
        is_label = not is_number(first) and not is_gap(first) and (body[j] == first).sum() == 1
        stands_alone = not any(row[j + 1 :]) and head.used > 1
        is_remark = is_label and j == 0 and (stands_alone or first.endswith((":", "：")))
        is_total = any(
            _TOTAL.fullmatch(cell) and (body[k] == cell).sum() == 1 for k, cell in enumerate(row)
        )
        if rules > 1 and is_label and j in head.numeric:  # a word where a number belongs
            is_prose = len(head.numeric) > 1 and not any(is_number(row[k]) for k in head.numeric)
            is_apart = line - 1 not in body.index and body.index[1] == body.index[0] + 1
            is_remark |= is_prose or is_apart
        if rules > 1 and _equals_sums(body.loc[:line], row, head):
            lines, labelled = [line, *labelled, *lines], []
        elif (is_total or is_remark) and not labelled:
            lines.insert(0, line)
        elif rules > 1 and is_label:
            labelled.insert(0, line)
        else:
            break
    return lines


def _equals_sums(rows: pd.DataFrame, last: list[str], head: Head) -> bool:
    """Whether each number in the last row is the sum of those above it, whatever it is called."""

    def is_sum(j: int, mark: DecimalMark) -> bool:
        total = to_number(last[j], mark)
        above = (abs(to_number(cell, mark)) for cell in rows[j].iloc[-5:-1])
        if not abs(total) > 0 or any(size >= abs(total) for size in above):
            return False  # which spares reading the whole column
        return bool(np.isclose(np.nansum(to_numbers(rows[j].iloc[:-1], mark)), total, 1e-3, 0))

    columns = [j for j in head.numeric if is_number(last[j])]
    words = [j for j, cell in enumerate(last) if cell and j not in columns]
    return (
        len(rows) > 4
        and bool(columns)
        and all(any(is_sum(j, mark) for mark in OTHER_MARK.values()) for j in columns)
        and all(is_gap(last[j]) or (rows[j] == last[j]).sum() in (1, len(rows)) for j in words)
    )


def _long_rows(body: pd.DataFrame, lengths: pd.Series, width: int) -> list[int]:
    """In a row with too many cells, nothing says which belongs where."""
    lines = body.index[(body.iloc[:, width:] != "").any(axis=1)].tolist()
    if len(lines) > _MISFIT_SHARE * len(body):
        line, found = lines[0], int(lengths[lines[0]])
        raise InputError(
            "ragged_rows",
            f"line {line} has {found} cells, but the table has {width} columns: check the "
            "separator, and put quotes around cells that contain it",
            line=line,
            found=found,
            expected=width,
        )
    return lines
