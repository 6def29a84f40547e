"""Finds wild values and placeholders such as −999, as opposed to a tail that is truly long.

Even in a tail as heavy as a power law, the gap between the logarithms of the kth and (k + 1)th
largest values, times k, is exponentially distributed with one mean for all k (Hill's estimator).
So the gaps nearer the middle show how wide a gap between real values can be.
"""

import re

import numpy as np

from ..arrays import Array
from .findings import Outliers

FARTHER = 2  # a wild value is at least this many times as far out as the last of the rest
FAR_BEYOND = 10  # nearer than this, more than a few different values are a group of their own
LARGEST_SHARE = 0.4  # of the rows
FALSE_ALARMS = 0.005  # for a whole table of power laws
_TAIL = 20  # gaps that the tail is judged by
_NINES = re.compile(r"-?9{2,}(\.9+)?")


def outliers(
    column: str, x: Array, rows: Array, columns: int, in_target: bool = False
) -> Outliers | None:
    """`x` holds the column's values in `rows`. `columns` counts all the columns being checked."""
    known = x[~np.isnan(x)]
    values, counts = np.unique(known, return_counts=True)
    if len(values) < 3:
        return None
    chance = FALSE_ALARMS / columns
    with np.errstate(all="ignore"):
        above = max(_wild(values, counts, chance), _nines(values, counts))
        mirrored = -values[::-1], counts[::-1]
        below = max(_wild(*mirrored, chance), _nines(*mirrored), _negative_code(values, counts))
    if not 0 < above + below < len(values) - 1:
        return None
    low, high = float(values[below]), float(values[-1 - above])
    is_odd = (x < low) | (x > high)
    if is_odd.sum() > LARGEST_SHARE * len(known):
        return None
    odd = x[is_odd].tolist()
    is_placeholder = all(value in (-1, -9) or _is_nines(value) for value in set(odd))
    positions = tuple(rows[is_odd].tolist())
    return Outliers(column, in_target, positions, tuple(odd), low, high, is_placeholder)


def _wild(values: Array, counts: Array, chance: float) -> int:
    """How many of the largest of the sorted, distinct `values` are wild."""
    start = max(1, len(values) // 20)  # of the bulk, clear of wild values at the other end
    logs, repeats = np.log(values[:start:-1] - values[start]), counts[:start:-1]  # outermost first
    ratios = np.exp(-np.diff(logs))
    few = max(3, len(values) // 200)
    for k in np.flatnonzero(ratios[: max(few, len(values) // 10)] >= FARTHER)[::-1] + 1:
        ratio, rest = ratios[k - 1], np.cumsum(repeats[k:])
        end = k + 1 + int(np.searchsorted(rest, min(_TAIL, counts.sum() // 2)))
        is_group = k > few and ratio < FAR_BEYOND
        if is_group or end >= len(logs) or repeats[:k].sum() > LARGEST_SHARE * counts.sum():
            continue
        # The scaled gaps further in add up to this, which also holds where values are rounded.
        tail = repeats[k:end] @ (logs[k:end] - logs[end]) + k * (logs[k] - logs[end])
        luck = (1 + k * np.log(ratio) / tail) ** -repeats[k:end].sum()
        # Few real tails are as heavy as a power law, so a far jump gets less benefit of the doubt.
        if luck < min(chance * (ratio / FARTHER) ** 2, FALSE_ALARMS):
            return int(k)
    return 0


def _nines(values: Array, counts: Array) -> int:
    """1 if the largest value is 99, 999 or the like, and far from the rest."""
    rest = values[:-1]
    if len(rest) > 2 and _is_nines(rest[0]):
        rest = rest[1:]
    spans = FARTHER if counts[-1] > 1 else FAR_BEYOND / 2
    return int(_is_nines(values[-1]) and values[-1] - rest[0] >= spans * (rest[-1] - rest[0]))


def _negative_code(values: Array, counts: Array) -> int:
    """1 if the only negative value is a code. Among incomes, −999 is near 0 but means "unknown"."""
    first, second = values[:2]
    if first >= 0 or second < 0 or len(values) < 10:
        return 0
    stands_apart = second - first >= 5 * np.median(np.diff(values[1:11]))
    return int(_is_nines(first) or (first in (-1, -9) and counts[0] > 1 and stands_apart))


def _is_nines(value: float) -> bool:
    return bool(_NINES.fullmatch(f"{value:.15g}"))
