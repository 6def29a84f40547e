"""Sorting rows into groups: by class, by category, or by range of a number."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..data.dataset import Dataset

MOST_RANGES = 5
ROWS_PER_RANGE = 10  # on average, at the least
FEW_VALUES = 8  # a number with no more values than this has a group for each


class Span(NamedTuple):
    """The least and the greatest value among a group's rows."""

    low: float
    high: float


# A class's position, a category's name, a range of a number, or None for a missing value.
GroupLabel = int | str | Span | None
Groups = list[tuple[GroupLabel, Array]]  # each with its rows' positions. No group is empty


def by_class(actual: Array) -> Groups:
    return [(int(k), np.flatnonzero(actual == k)) for k in np.unique(actual)]


def by_range(values: Array) -> Groups:
    """Ranges of about as many rows each. Equal values stay together."""
    is_known = ~np.isnan(values)
    known = values[is_known]
    tops = np.unique(known)
    if len(tops) > min(FEW_VALUES, max(2, len(known) // 3)):
        count = np.clip(len(known) // ROWS_PER_RANGE, 2, MOST_RANGES)
        cuts = np.quantile(known, np.arange(1, count) / count, method="lower")
        # A cut at the greatest value would leave an empty range, so it moves down one value.
        tops = np.unique(np.minimum(cuts, tops[-2]))
    codes = np.where(is_known, np.searchsorted(tops, values), -1)
    members = (np.flatnonzero(codes == code) for code in np.unique(codes[is_known]))
    spans: Groups = [(Span(float(values[i].min()), float(values[i].max())), i) for i in members]
    return spans + _missing(~is_known)


def by_input(data: Dataset, rows: Array) -> Iterator[tuple[str, Groups]]:
    """Group the rows by each column in turn. A text column's one-hot inputs count as one."""
    X = data.X[rows]
    for column, features in data.features_by_column.items():
        names, prefix = [data.feature_names[j] for j in features], f"{column}="
        if not all(name.startswith(prefix) for name in names):
            yield from ((name, by_range(X[:, j])) for name, j in zip(names, features, strict=True))
            continue
        categories: Groups = [
            (name.removeprefix(prefix), members)
            for name, j in zip(names, features, strict=True)
            if len(members := np.flatnonzero(X[:, j] == 1))
        ]
        yield column, categories + _missing(np.isnan(X[:, features[0]]))


def _missing(is_missing: Array) -> Groups:
    return [(None, np.flatnonzero(is_missing))] if is_missing.any() else []
