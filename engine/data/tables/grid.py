"""The cells of a text file or a sheet, as text, before anything is known about them."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from ...errors import InputError
from . import limits

Row = tuple[int, list[str]]  # a line number, counted from 1, and the cells on that line

SPACES = " \t\r\n\u00a0\u202f\u3000\u200b\ufeff\x1a"
_CHUNK_CELLS = 200_000  # Python's strings are large, so they are packed into columns as they come


class Grid(NamedTuple):
    """Both are indexed by line number. Blank lines are not in them."""

    cells: pd.DataFrame  # stripped text, "" where there is none
    lengths: pd.Series  # how many cells each line had


def collect(rows: Iterable[Row]) -> Grid:
    chunks, chunk = [], []
    lengths: dict[int, int] = {}
    width = 1
    for line, row in rows:
        if not "".join(row).strip(SPACES):
            continue
        if len(row) > limits.MAX_COLUMNS:
            row = row[: max(j for j, cell in enumerate(row) if cell) + 1]
        if len(row) > width:
            width = len(row)
            limits.require_shape(len(lengths), width)
        lengths[line] = len(row)
        chunk.append(row)
        if len(chunk) * width >= _CHUNK_CELLS:
            limits.require_shape(len(lengths) - limits.HEAD_ROWS, width)
            chunks.append(pd.DataFrame(chunk, dtype="str"))
            chunk = []
    if not lengths:
        raise InputError("empty_file", "the file is empty")
    if chunk:
        chunks.append(pd.DataFrame(chunk, dtype="str"))
    packed = pd.concat(chunks, ignore_index=True)
    chunks.clear()
    cells = pd.DataFrame({j: packed.pop(j).fillna("").str.strip(SPACES) for j in range(width)})
    counts = pd.Series(lengths)
    return Grid(cells.set_axis(counts.index), counts)
