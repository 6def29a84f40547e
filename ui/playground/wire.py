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
    blocks: list[bytes] = []

    def set_aside(value: np.ndarray | Doubles) -> dict[str, Any]:
        array, size = (value.array, 8) if isinstance(value, Doubles) else (value, 4)
        start = sum(map(len, blocks))
        with np.errstate(over="ignore"):
            blocks.append(array.astype(f"<f{size}").tobytes())
        return {"$floats": [start, start + len(blocks[-1])], "size": size}

    header = json.dumps(message, default=set_aside, allow_nan=False).encode()
    return b"".join([struct.pack("<I", len(header)), header, *blocks])
