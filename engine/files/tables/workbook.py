"""Excel workbooks (.xlsx). Formulas count as the values that Excel last worked out."""

import io
import posixpath
import warnings
import zipfile
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any
from xml.etree.ElementTree import fromstring

from ...errors import InputError
from . import limits
from .grid import Grid, Row, collect
from .numbers import as_unambiguous_text
from .options import ReadOptions

ZIP_SIGNATURE = b"PK\x03\x04"
_INDEX_FILES = ("workbook.xml", "_rels/workbook.xml.rels")
_LINK_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"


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
            sheets = _sheets(content)
            name = reading.sheet or max(sheets, key=lambda name: _promise(sheets[name]))
            if name not in sheets:
                raise InputError("no_such_sheet", f"there is no sheet {name!r}", sheet=name)
            limits.require_shape(_rows_at_least(archive, name) - limits.HEAD_ROWS, 1)
            if not _promise(sheets[name])[0]:
                raise InputError("empty_sheet", f"the sheet {name!r} is empty", sheet=name)
            grid = collect(_rows(sheets[name]))
    except InputError:
        raise
    except Exception as cause:  # a damaged file can fail anywhere in zipfile, zlib or the XML
        raise InputError("damaged_workbook", f"the workbook is damaged: {cause}") from None
    chosen = ReadOptions(decimal=reading.decimal, header=reading.header, sheet=name)
    return grid, chosen, tuple(sheets)


def sheet_names(content: bytes) -> list[str]:
    """For choosing another sheet when `read_workbook` found no table on this one."""
    return list(_sheets(content))


def _sheets(content: bytes) -> dict[str, Any]:
    import openpyxl  # slow to import, and most files are text

    file = io.BytesIO(content)
    book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    return {sheet.title: sheet for sheet in book.worksheets}


def _promise(sheet: Any) -> tuple[bool, bool, int]:
    """Highest for a sheet that is in view and starts with a table, not with a few notes."""
    filled = [sum(map(bool, row)) for _, row in islice(_rows(sheet), 10 * limits.HEAD_ROWS)]
    return any(filled), sheet.sheet_state == "visible", min(10, sum(n > 1 for n in filled))


def _rows_at_least(archive: zipfile.ZipFile, sheet: str) -> int:
    """Rows that end in a value, counted without parsing the XML, which takes 100 times longer."""
    with archive.open(_member(archive, sheet)) as xml:
        blocks = iter(partial(xml.read, limits.MEGABYTE), b"")
        return sum(
            block.count(b"</v></c></row>") + block.count(b"</is></c></row>") for block in blocks
        )


def _member(archive: zipfile.ZipFile, sheet: str) -> str:
    """Which file holds a sheet: the workbook gives it an id, and the id is linked to a path."""
    book, links = (fromstring(archive.read(f"xl/{name}")) for name in _INDEX_FILES)
    ids = {entry.get("name"): entry.get(_LINK_ID) for entry in book.iterfind("{*}sheets/*")}
    paths = {link.get("Id"): link.get("Target", "") for link in links}
    return posixpath.normpath(posixpath.join("/xl", paths[ids[sheet]])).lstrip("/")


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # the size that a sheet declares is often wrong
    values = islice(sheet.iter_rows(values_only=True), limits.MAX_LINES)
    return ((line, [_text(value) for value in row]) for line, row in enumerate(values, start=1))


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()  # as Excel shows it, and saves it in a CSV
    if isinstance(value, float):
        return as_unambiguous_text(value)
    return "" if value is None else str(value).removesuffix(" 00:00:00")
