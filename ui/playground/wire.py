"""A message as bytes: the length of a JSON header, the header, then its arrays as float32."""

import json
import struct
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass
class Doubles:
    """As float64. A polynomial's large terms nearly cancel, so float32 would bend its curve."""

    array: np.ndarray


def pack(message: dict[str, Any]) -> bytes:
    body = bytearray()
    starts: dict[bytes, int] = {}  # equal arrays are sent once

    def set_aside(value: np.ndarray | Doubles) -> dict[str, Any]:
        array, size = (value.array, 8) if isinstance(value, Doubles) else (value, 4)
        with np.errstate(over="ignore"):
            block = array.astype(f"<f{size}").tobytes()
        if block not in starts:
            starts[block] = len(body)
            body.extend(block)
        return {"$floats": [starts[block], starts[block] + len(block)], "size": size}

    header = json.dumps(message, default=set_aside, allow_nan=False).encode()
    return b"".join([struct.pack("<I", len(header)), header, body])
