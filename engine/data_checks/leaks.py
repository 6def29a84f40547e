"""Finds an input that gives the answer away by itself, as opposed to one that is merely useful.

Each column is tried under two simple rules: by the order of its values, and by looking its value
up among the other rows. One of them must be almost perfect, on too many rows for it to be luck.
"""

from collections.abc import Iterator
from math import lgamma, log
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Array
from ..data.dataset import Dataset
from ..data.relevance import shared_variance
from .findings import Leak

MISTAKES_LEFT = 0.04  # of those that guessing makes
VARIANCE_LEFT = 0.01
FALSE_ALARMS = 0.01  # for a whole table of noise
FEWEST_ROWS = 12
_MOST_ROWS, _MOST_CELLS = 5_000, 1_000_000  # in the sample that is judged
_MOST_FEATURES = 200  # in a linear fit


class _Rule(NamedTuple):
    error: float
    guessing: float
    rows: int
    is_copy: bool  # the column is the target in other words or units


def leaks(dataset: Dataset, rows: Array) -> list[Leak]:
    columns = dataset.features_by_column
    size = min(_MOST_ROWS, _MOST_CELLS // len(columns))
    # Shuffled, so that the file's order cannot settle ties.
    rows = np.random.default_rng(0).permutation(rows)[:size]
    X, y = dataset.X[rows], (dataset.class_index if dataset.is_classification else dataset.y)[rows]
    found: dict[str, _Rule] = {}
    for name, features in columns.items():
        rules = _rules(X[:, features], y, dataset.is_classification, FALSE_ALARMS / len(columns))
        if best := min(rules, default=None, key=lambda rule: (not rule.is_copy, rule.error)):
            found[name] = best
    others = [j for name, features in columns.items() if name not in found for j in features]
    if not found or not others:  # with nothing else to learn from, that is the task itself
        return []
    if dataset.is_classification:
        is_honest = dict.fromkeys(found, _is_easy(X[:, others], y))
    else:
        is_honest = {name: _is_one_cause(X[:, columns[name]], X[:, others], y) for name in found}
    return [
        Leak(name, rule.error, rule.guessing, rule.rows)
        for name, rule in found.items()
        if rule.is_copy or not is_honest[name]
    ]


def _rules(block: Array, y: Array, is_classification: bool, chance: float) -> Iterator[_Rule]:
    """The rules that give the answer away. `block` is one column of numbers, or a one-hot set."""
    known, is_number = ~np.isnan(block[:, 0]), block.shape[1] == 1
    x = block[:, 0] if is_number else np.where(known, block.argmax(axis=1), np.nan)
    by_lookup = _class_by_lookup if is_classification else _number_by_lookup
    by_order = _class_by_order if is_classification else _number_by_order
    trials = [(by_lookup, np.ones(len(x), bool))]  # a missing value can give the answer away too
    if len(x) / 2 <= known.sum():
        trials += [(by_order, known)] * is_number + [(by_lookup, known)] * (not known.all())
    for rule, rows in trials:
        can_tell = rows.sum() >= FEWEST_ROWS and y[rows].min() < y[rows].max()
        if can_tell and (passed := rule(x[rows], y[rows], chance)):
            yield passed


def _groups(x: Array) -> Array:
    """Number the rows by their value. Values that occur only once share a single number."""
    _, codes, counts = np.unique(x, return_inverse=True, return_counts=True)
    return pd.factorize(np.where(counts[codes] > 1, codes, -1))[0]


def _class_by_lookup(x: Array, y: Array, chance: float) -> _Rule | None:
    groups, classes = _groups(x), y.max() + 1
    table = np.bincount(groups * classes + y, minlength=(groups.max() + 1) * classes)
    table = table.reshape(-1, classes)
    second, first = np.sort(table)[:, -2:].T
    # A row may not vote for itself. Only a lone odd value can be a group of one.
    mistakes = len(y) - first[(first - 1 > second) | (first + second == 1)].sum()
    if mistakes > MISTAKES_LEFT * len(y):
        return None
    shares = table.sum(axis=0) / len(y)
    pure = (shares ** table.sum(axis=1, keepdims=True)).sum(axis=1)  # each group, by luck
    return _class_rule(mistakes, y, np.log(pure + 1e-300).sum() < log(chance / 10), is_copy=True)


def _class_by_order(x: Array, y: Array, chance: float) -> _Rule | None:
    """Sort the rows by x, and see whether each class fills one unbroken stretch of them."""
    y = pd.factorize(y)[0]
    order, sizes = np.argsort(x, kind="stable"), np.bincount(y)
    classes = np.argsort(np.bincount(y[order], np.arange(len(y))) / sizes)
    mistakes = (y[order] != np.repeat(classes, sizes[classes])).sum()
    if mistakes > MISTAKES_LEFT * len(y):
        return None
    log_luck = sum(lgamma(size + 1) for size in (len(sizes), *sizes)) - lgamma(len(y) + 1)
    is_copy = shared_variance(x[:, None], y, True)[0] >= 1 - VARIANCE_LEFT / 10
    if not is_copy and len(y) < 2 * FEWEST_ROWS:  # a merely strong input can part so few rows
        return None
    return _class_rule(mistakes, y, log_luck < log(chance), bool(is_copy))


def _class_rule(mistakes: int, y: Array, is_beyond_luck: bool, is_copy: bool) -> _Rule | None:
    guessing = len(y) - np.bincount(y).max()
    # A small sample of a merely strong input can have very few mistakes, so three are added.
    if is_beyond_luck and (mistakes == 0 or mistakes + 3 <= MISTAKES_LEFT * guessing):
        return _Rule(float(mistakes / len(y)), float(guessing / len(y)), len(y), is_copy)
    return None


def _number_by_lookup(x: Array, y: Array, chance: float) -> _Rule | None:
    groups = _groups(x)
    sizes = np.bincount(groups)
    if len(sizes) == 1:
        return None
    ranks = _ranks(y)
    within = ranks - (np.bincount(groups, ranks) / sizes)[groups]
    return _number_rule(within @ within / (len(y) - len(sizes)) / ranks.var(ddof=1), len(y))


def _number_by_order(x: Array, y: Array, chance: float) -> _Rule | None:
    """Correlate ranks, so that a logarithm of the target is caught and one huge row is not."""
    return _number_rule(1 - shared_variance(_ranks(x)[:, None], _ranks(y), False)[0], len(y))


def _number_rule(left: float, rows: int) -> _Rule | None:
    is_copy = left < 1e-4
    # A few rows fall nearly into order too easily.
    is_leak = is_copy or (left <= VARIANCE_LEFT and rows >= 4 * FEWEST_ROWS)
    return _Rule(max(0.0, float(left)), 1.0, rows, bool(is_copy)) if is_leak else None


def _ranks(values: Array) -> Array:
    return pd.Series(values).rank().to_numpy()


def _is_easy(others: Array, y: Array) -> bool:
    """Whether the other inputs also separate the classes, by the nearest class mean alone."""
    y, Z = pd.factorize(y)[0], _standardized(others)
    Z = Z * np.sqrt(shared_variance(Z, y, True))  # so that useless inputs do not drown the rest
    means = np.array([Z[y == k].mean(axis=0) for k in range(y.max() + 1)])
    mistakes = ((Z @ means.T - (means**2).sum(axis=1) / 2).argmax(axis=1) != y).sum()
    can_tell = len(y) > 2 * Z.shape[1]
    return bool(can_tell and mistakes <= 2 * MISTAKES_LEFT * (len(y) - np.bincount(y).max()))


def _is_one_cause(own: Array, others: Array, y: Array) -> bool:
    """Whether the other inputs explain half of the error left. After a copy, they could not."""

    def left(X: Array) -> float:
        design, target = _standardized(X), _standardized(y[:, None])
        residuals = target - design @ np.linalg.lstsq(design, target)[0]
        return float((residuals**2).sum() / (len(y) - X.shape[1] - 1))

    both = np.hstack([own, others])
    return both.shape[1] <= min(_MOST_FEATURES, len(y) / 2) and left(both) < left(own) / 2


def _standardized(X: Array) -> Array:
    frame = pd.DataFrame(X)
    frame = frame / frame.abs().max()  # or squares may overflow
    return ((frame - frame.mean()) / frame.std().clip(lower=1e-12)).fillna(0).to_numpy()
