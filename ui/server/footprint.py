"""How much memory a value holds in arrays, tables and bytes."""

import sys

import numpy as np
import pandas as pd


def buffers(value: object) -> dict[int, int]:
    """The size of each, by identity, so that what two values share can be counted once."""
    found: dict[int, int] = {}
    seen, waiting = set(), [value]
    while waiting:
        item = waiting.pop()
        if id(item) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, np.ndarray) and item.base is not None:
            waiting.append(item.base)
        elif isinstance(item, np.ndarray | pd.DataFrame | pd.Series | bytes):
            found[id(item)] = sys.getsizeof(item)
        elif isinstance(item, tuple | list):
            waiting += item
        elif isinstance(item, dict):
            waiting += item.values()
        elif not callable(item):
            waiting += getattr(item, "__dict__", {}).values()
    return found
