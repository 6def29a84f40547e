"""A look over a .mat file before SciPy reads it.

SciPy unpacks without a limit, and one wrong byte in a type code crashes the whole process.
The file is a row of elements, each a type, a size and a body; a matrix is such a row in turn.
"""

import struct
import zlib
from collections.abc import Iterator

from . import limits

_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15
_NUMBERS_AND_TEXT = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_SPARSE, _LAST_NUMERIC_CLASS = 5, 15
_COMPLEX = 0x800


def check_structure(content: bytes, most_bytes: int) -> None:
    order = "<" if content[_HEADER_BYTES - 2 : _HEADER_BYTES] == b"IM" else ">"
    unpacked = 0
    for kind, body in _elements(memoryview(content)[_HEADER_BYTES:], order):
        if kind == _COMPRESSED:
            tag = zlib.decompressobj().decompress(body[:4096], 8)
            kind, size = struct.unpack(order + "II", tag)
            unpacked += size
            limits.require_unpacked(unpacked, most_bytes)
            unpacker = zlib.decompressobj()
            body = memoryview(unpacker.decompress(body, size + 64))[8 : 8 + size]
            if not unpacker.eof:
                raise ValueError("a variable is not the size that it claims")
        if kind == _MATRIX:
            _check_matrix(list(_elements(body, order)), order)


def _check_matrix(parts: list[tuple[int, memoryview]], order: str) -> None:
    """Flags, shape, name and values; two more parts if it is sparse, and one if it is complex."""
    (flags,) = struct.unpack_from(order + "I", parts[0][1])
    if _SPARSE <= flags & 0xFF <= _LAST_NUMERIC_CLASS:
        expected = 4 + 2 * (flags & 0xFF == _SPARSE) + bool(flags & _COMPLEX)
        if len(parts) != expected or any(kind not in _NUMBERS_AND_TEXT for kind, _ in parts):
            raise ValueError("a matrix is malformed")


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    start = 0
    while start < len(data):
        kind, size = struct.unpack_from(order + "II", data, start)
        if kind >> 16:  # up to four bytes fit inside the tag itself
            yield kind & 0xFFFF, data[start + 4 : start + 8]
            start += 8
            continue
        if kind == 0 or start + 8 + size > len(data):
            raise ValueError("it is cut short")
        yield kind, data[start + 8 : start + 8 + size]
        start += 8 + size + (0 if kind == _COMPRESSED else -size % 8)
