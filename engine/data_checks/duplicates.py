"""Finds rows that were copied, as opposed to rows that happen to be equal.

Where columns have few values, different patients can have the same row. But then there are also
many pairs that agree in all columns but one. If two rows agree in that one with probability c,
chance gives c / (1 − c) exact pairs for each near pair. Copying adds exact pairs alone.
"""

import numpy as np
import pandas as pd

from ..arrays import Array
from ..data.dataset import Dataset, Split
from .findings import Duplicates

FEWEST_COPIED = 5  # different rows
SMALLEST_SHARE = 0.02  # of the different rows: fewer copies cannot move a score much
TIMES_NATURE = 3
_MOST_COLUMNS = 30  # tried as the one in which a near pair differs
_BLOCK = 50_000  # cells hashed at once


def duplicates(dataset: Dataset, split: Split, rows: Array) -> tuple[Duplicates | None, Array]:
    """Returns the finding, if there is one, and `rows` with any such copies removed."""
    target = pd.util.hash_array(pd.factorize(dataset.y[rows])[0] + 1)
    keys = _keys(dataset.X, rows, np.arange(dataset.X.shape[1])) + target
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    if (counts > 1).sum() < max(FEWEST_COPIED, SMALLEST_SHARE * len(counts)):
        return None, rows
    columns = list(dataset.features_by_column.values())[:_MOST_COLUMNS]
    parts = [target, *(_keys(dataset.X, rows, np.array(features)) for features in columns)]
    if _pairs(keys) <= TIMES_NATURE * _natural_pairs(keys, parts):
        return None, rows
    is_training = np.isin(rows, split.train)
    crossing = int(np.isin(keys[~is_training], keys[is_training]).sum())
    found = Duplicates(len(rows) - len(counts), len(rows), crossing, len(split.validation))
    return found, rows[np.sort(firsts)]


def _keys(X: Array, rows: Array, features: Array) -> Array:
    """A hash of each row. It is a sum over the features, so one feature can be subtracted."""
    weights = pd.util.hash_array(features + 1) | np.uint64(1)
    keys = []
    for block in np.array_split(rows, 1 + len(rows) * len(features) // _BLOCK):
        cells = X[block[:, None], features] if len(features) < X.shape[1] else X[block]
        cells = np.where(np.isnan(cells), np.inf, cells + 0.0)  # one kind of gap, and of zero
        keys.append(pd.util.hash_array(cells.ravel()).reshape(cells.shape) @ weights)
    return np.concatenate(keys)


def _pairs(keys: Array) -> float:
    counts = np.unique(keys, return_counts=True)[1]
    return float(counts @ (counts - 1) / 2)


def _natural_pairs(keys: Array, parts: list[Array]) -> float:
    """How many exact pairs chance would give. Each column gives an estimate; the largest counts."""
    exact, every = _pairs(keys), len(keys) * (len(keys) - 1) / 2
    agreeing = [_pairs(part) / every for part in parts]
    estimates = [
        (_pairs(keys - part) - exact) * c / (1 - c)
        for part, c in zip(parts, agreeing, strict=True)
        if c <= 0.75  # or a single near pair would stand for many exact ones
    ]
    return max(estimates, default=exact)
