"""A message as bytes: the length of a JSON header, the header, then its arrays as float32."""

import json
import struct
from typing import Any

import numpy as np


def pack(message: dict[str, Any]) -> bytes:
    blocks: list[bytes] = []

    def set_aside(array: np.ndarray) -> dict[str, list[int]]:
        start = sum(map(len, blocks))
        with np.errstate(over="ignore"):
            blocks.append(array.astype("<f4").tobytes())
        return {"$floats": [start, start + len(blocks[-1])]}

    header = json.dumps(message, default=set_aside, allow_nan=False).encode()
    return b"".join([struct.pack("<I", len(header)), header, *blocks])
