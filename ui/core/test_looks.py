"""Looks at the test set. They belong to the rows that were scored, whichever split held them.

The browser keeps a hash of each row looked at, and no value from the data.
"""

import base64
import hashlib
import secrets
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from engine.arrays import Array
from engine.data.dataset import Dataset
from engine.data.splits import split_rows
from engine.experiment import SplitSettings

from . import state
from .browser_store import Shelf
from .text import t

# A larger test set is known by its smallest hashes, which are a random sample of it.
MOST_ROWS = 500
SHELF = Shelf("test_looks", most=100)


class Looks(NamedTuple):
    times: int  # how many looks took in any of these rows
    seen: int  # how many of them were in a look; an estimate above MOST_ROWS
    rows: int

    @property
    def saw_all(self) -> bool:
        return self.times > 0 and self.seen == self.rows

    def sentence(self) -> str:
        if self.times and not self.saw_all:
            key = "some" if self.rows <= MOST_ROWS else "about"
        else:
            key = {0: "none", 1: "one"}.get(self.times, "many")
        return t(f"test_looks.{key}", **self._asdict())


def looks(split: SplitSettings | None = None) -> Looks:
    """At the test rows of the data in use, under `split` or else the experiment's own."""
    rows = _test_hashes(split)
    shared = [(hashes, times) for hashes, times in _kept() if np.isin(hashes, rows).any()]
    if not shared:
        return Looks(0, 0, len(rows))
    seen = np.isin(rows, np.concatenate([hashes for hashes, _ in shared]))
    ends = [hashes[-1] for hashes, _ in shared if len(hashes) == MOST_ROWS]
    if ends and (sampled := rows <= min(ends)).any():
        seen = seen[sampled]
    return Looks(sum(times for _, times in shared), round(seen.mean() * len(rows)), len(rows))


def count(split: SplitSettings | None = None, times: int = 1) -> None:
    """Each session counts in its own entry, so two tabs cannot overwrite each other's looks."""
    hashes = np.unique(_test_hashes(split))[:MOST_ROWS].astype("<u8").tobytes()
    visit = st.session_state.setdefault("looks_visit", secrets.token_hex(4))
    key = f"{hashlib.sha256(hashes).hexdigest()[:12]}.{visit}"
    times += SHELF.entries().get(key, {}).get("times", 0)
    SHELF.write(key, {"rows": base64.b64encode(hashes).decode(), "times": times})


def _kept() -> Iterator[tuple[Array, int]]:
    for entry in SHELF.entries().values():
        with suppress(KeyError, TypeError, ValueError):  # storage can be damaged
            yield np.frombuffer(base64.b64decode(entry["rows"]), "<u8"), int(entry["times"])


def _test_hashes(split: SplitSettings | None) -> Array:
    data = state.dataset()
    return _row_hashes(data, split_rows(data, split or state.experiment().split).test)


def _row_hashes(data: Dataset, rows: Array) -> Array:
    table = pd.DataFrame(data.X[rows]).assign(y=data.y[rows])
    return pd.util.hash_pandas_object(table, index=False).to_numpy()
