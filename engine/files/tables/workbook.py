"""Excel workbooks (.xlsx). Formulas count as the values that Excel last worked out."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from ...errors import InputError
from . import limits
from .grid import Grid, Row, collect
from .numbers import as_unambiguous_text
from .options import ReadOptions

ZIP_SIGNATURE = b"PK\x03\x04"
# Cells and rows that have a format but no value, where what follows says its own position.
_BLANK_CELL = re.compile(rb'<c r="[^<>]*(?:/>|></c>)(?=<c r=|</row>)')
_BLANK_ROW = re.compile(rb'<row r="[^<>]*(?:/>|></row>)(?=<row r=|</sheetData>)')
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+[0-9]+:[A-Z]+[0-9]+)"')


class _WithoutBlanks(zipfile.ZipFile):
    """A sheet may be formatted to its last row and column, which openpyxl would walk through."""

    def open(self, name: Any, *args: Any, **options: Any) -> Any:
        file: Any = super().open(name, *args, **options)
        read = file.read
        file.read = lambda size=-1: _BLANK_ROW.sub(b"", _BLANK_CELL.sub(b"", read(size * 16)))
        return file


def read_workbook(
    content: bytes, reading: ReadOptions
) -> tuple[Grid, ReadOptions, tuple[str, ...]]:
    """The cells of one sheet, how they were read, and the names of all the sheets."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which we ignore
            # zipfile never unpacks more than these sizes, even if they lie.
            limits.require_unpacked(sum(member.file_size for member in archive.infolist()))
            if "xl/workbook.xml" not in archive.namelist():
                raise InputError(
                    "other_archive", "the file is a zip archive, not an .xlsx workbook"
                )
            sheets, paths = _sheets(content)
            name = reading.sheet or max(sheets, key=lambda name: _promise(sheets[name]))
            if name not in sheets:
                raise InputError("no_such_sheet", f"there is no sheet {name!r}", sheet=name)
            merged = _scan(archive, paths[name])
            if not _promise(sheets[name])[0]:
                raise InputError("empty_sheet", f"the sheet {name!r} is empty", sheet=name)
            grid = collect(_filled(_rows(sheets[name]), merged if reading.rules > 1 else []))
    except InputError:
        raise
    except Exception as cause:  # a damaged file can fail anywhere in zipfile, zlib or the XML
        raise InputError("damaged_workbook", f"the workbook is damaged: {cause}") from None
    return grid, reading.changed(encoding=None, separator=None, sheet=name), tuple(sheets)


def sheet_names(content: bytes) -> list[str]:
    """For choosing another sheet when `read_workbook` found no table on this one."""
    return list(_sheets(content)[0])


def _sheets(content: bytes) -> tuple[dict[str, Any], dict[str, str]]:
    """The sheets by name, and where each is in the archive."""
    from openpyxl.reader.excel import ExcelReader  # slow to import, and most files are text

    reader: Any = ExcelReader(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    reader.archive = _WithoutBlanks(io.BytesIO(content))
    reader.read()
    paths = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
    return {sheet.title: sheet for sheet in reader.wb.worksheets}, paths


def _promise(sheet: Any) -> tuple[bool, bool, int]:
    """Highest for a sheet that is in view and starts with a table, not with a few notes."""
    filled = [len(row) - row.count(None) for row in islice(_values(sheet), 10 * limits.HEAD_ROWS)]
    return any(filled), sheet.sheet_state == "visible", min(10, sum(n > 1 for n in filled))


def _scan(archive: zipfile.ZipFile, path: str) -> list[bytes]:
    """Refuse a long sheet, and find its merged ranges. Parsing the XML takes 100 times longer."""
    rows, merged, tail = 0, [], b""
    with archive.open(path) as xml:
        for block in iter(partial(xml.read, limits.MEGABYTE), b""):
            rows += block.count(b"</v></c></row>") + block.count(b"</is></c></row>")
            limits.require_shape(rows - limits.HEAD_ROWS, 1)
            merged += _MERGED.findall(tail + block)
            tail = block[-50:]
    return merged


def _filled(rows: Iterable[Row], merged: list[bytes]) -> Iterator[Row]:
    """A merged cell's value fills its range, except on a row with nothing else, like a title's."""
    from openpyxl.utils import range_boundaries

    ranges: Any = sorted((range_boundaries(text.decode()) for text in merged), key=lambda r: -r[1])
    covered: dict[int, tuple[int, str]] = {}  # by column: down to which line, and with what
    for line, row in rows:
        while ranges and ranges[-1][1] <= line:
            left, top, right, bottom = ranges.pop()
            if top == line and left <= len(row) and row[left - 1]:
                columns = range(left - 1, min(right, limits.MAX_COLUMNS))
                covered |= dict.fromkeys(columns, (bottom, row[left - 1]))
        covered = {j: cover for j, cover in covered.items() if cover[0] >= line}
        if covered and any(cell for j, cell in enumerate(row) if j not in covered):
            row += [""] * (max(covered) + 1 - len(row))
            row = [covered[j][1] if j in covered else cell for j, cell in enumerate(row)]
        yield line, row


def _values(sheet: Any) -> Iterator[tuple[object, ...]]:
    sheet.reset_dimensions()  # the size that a sheet declares is often wrong
    return islice(sheet.iter_rows(values_only=True), limits.MAX_LINES)


def _rows(sheet: Any) -> Iterator[Row]:
    numbered = enumerate(_values(sheet), start=1)
    return ((line, list(map(_text, row))) for line, row in numbered if row.count(None) < len(row))


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()  # as Excel shows it, and saves it in a CSV
    if isinstance(value, float):
        return as_unambiguous_text(value)
    return "" if value is None else str(value).removesuffix(" 00:00:00")
