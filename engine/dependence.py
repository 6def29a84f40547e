"""Whether rows depend on each other, and how much too good a random split's score would be.

The model here is the mean of a row's nearest neighbours. It needs no settings, and it can do what a
random split rewards: recognise a patient, or the day before.
"""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from .arrays import Array
from .data.dataset import Dataset
from .data.splits import fair_order, k_folds
from .measures import is_skewed

_SURE = 3.0  # standard errors, which luck gives about once in 700 tables
_ALIKE = 0.1  # a smaller correlation, or share of the error, hardly moves a score
_NEARLY_THE_SAME = 0.7
_NEIGHBOURS = 3
_MOST_ROWS, _MOST_INPUTS = 2_000, 200
_FOLDS = 5


class SplitComparison(NamedTuple):
    """One model's loss on the same rows, held out in two ways."""

    measure: Literal["error", "balanced_error", "rms"]
    at_random: float
    kept_apart: float  # by group or by time


def groups_matter(data: Dataset) -> bool:
    """Whether a row is easier to predict once the rest of its group is known.

    Either the model errs the same way all through a group, or it finds better neighbours there.
    """
    groups = data.units
    rows = _sample(fair_order(data, np.arange(len(data)), np.random.default_rng(0)), groups)
    cells = pd.DataFrame(data.X[rows]).assign(y=data.y[rows], group=groups[rows])
    rows = rows[~cells.duplicated()]  # copied rows are another fault, with a fix of its own
    Z, Y, groups = _inputs(data, rows), _targets(data, rows), pd.factorize(groups[rows])[0]
    apart = Y - _predict(Z, Z, Y, hidden=groups[:, None] == groups)
    mixed = Y - _predict(Z, Z, Y, hidden=np.eye(len(Z), dtype=bool))
    loss = (apart**2).sum(axis=1)
    gain = loss - (mixed**2).sum(axis=1)
    if gain.sum() > _ALIKE * loss.sum() and _is_sure(np.bincount(groups, gain)):
        return True
    # An input that gives the answer away leaves no errors to compare, until it is taken out.
    return _share_a_level(apart, groups, _ALIKE) or _share_a_level(Y, groups, _NEARLY_THE_SAME)


def times_matter(
    data: Dataset, times: Array, series: Array, is_regular: bool, is_plain: bool
) -> bool:
    """Whether a row is like the one before it in its series, beyond what the inputs explain.

    Where `is_regular`, with one row for each time, being like it is enough. Unless `is_plain` that
    this is a series, from its order or its inputs, a random split must also stand to gain: the
    target drifts, or an input shows the model which rows are close in time.
    """
    rows = np.random.default_rng(0).permutation(len(data))  # or the file's order would settle ties
    rows = _sample(rows[np.lexsort((times[rows], series[rows]))], times, most=_MOST_ROWS // 200)
    times, series, Y = times[rows], series[rows], _targets(data, rows)
    Z = _inputs(data, rows)
    left = Y - _predict(Z, Z, Y, hidden=times[:, None] == times)
    # Each time's mean, so that rows which merely share a day do not pass for a series.
    errors, targets, inputs = (
        pd.DataFrame(v).groupby([series, times]).mean() for v in (left, Y, Z)
    )
    if not (_follows_itself(errors) or (is_regular and _follows_itself(targets))):
        return False
    trends = (left - left.mean(axis=0)) * (times - times.mean())[:, None]
    drifts = any(map(_is_sure, [*trends.T, *-trends.T]))
    return is_plain or drifts or any(_follows_itself(inputs[[j]]) for j in inputs)


def compare_splits(data: Dataset, at_random: Dataset, rows: Array) -> SplitComparison:
    """Cross-validate at random, and then by group or time. No row outside `rows` is read.

    `at_random` has the same rows with the inputs of a random split, which may include the id.
    """
    rng = np.random.default_rng(0)
    rows = np.sort(_sample(fair_order(data, rows, rng), data.units))
    Y = _targets(data, rows) if data.is_classification else data.y[rows, None]
    is_hidden, is_scored = np.ones((len(rows), len(rows)), bool), np.zeros(len(rows), bool)
    for fold in k_folds(data, rows, _FOLDS, rng):
        held, known = np.isin(rows, fold.validation), np.isin(rows, fold.train)
        is_hidden[np.ix_(held, known)], is_scored[held] = False, True
    dealt = rng.permutation(len(rows)) % _FOLDS

    def loss(Z: Array, hidden: Array) -> float:
        predicted, actual = _predict(Z[is_scored], Z, Y, hidden[is_scored]), Y[is_scored]
        if not data.is_classification:
            return float(np.hypot.reduce(predicted - actual, axis=None) / np.sqrt(len(actual)))
        is_wrong = pd.Series(predicted.argmax(axis=1) != actual.argmax(axis=1))
        by_class = is_wrong.groupby(actual.argmax(axis=1)).mean()
        return float((by_class if is_skewed(data) else is_wrong).mean())

    losses = (
        loss(_inputs(at_random, rows), dealt[:, None] == dealt),
        loss(_inputs(data, rows), is_hidden),
    )
    if not data.is_classification:
        return SplitComparison("rms", *losses)
    return SplitComparison("balanced_error" if is_skewed(data) else "error", *losses)


def _sample(order: Array, units: Array, most: int = _MOST_ROWS // 20) -> Array:
    """The first rows of `order`. In a large table, no one group or time may fill the sample."""
    if len(order) <= _MOST_ROWS:
        return order
    most = max(most, _MOST_ROWS // len(np.unique(units[order])))
    place = pd.Series(order).groupby(units[order]).cumcount().to_numpy()
    return order[place < most][:_MOST_ROWS]


def _inputs(data: Dataset, rows: Array) -> Array:
    """Ranks, which a wild cell cannot stretch, with a variance of 1 for each table column."""
    Z = _centred_ranks(data.X[rows, :_MOST_INPUTS])
    columns = pd.factorize(np.array(data.from_columns[:_MOST_INPUTS]))[0]
    spread = np.sqrt(np.bincount(columns, Z.var(axis=0)))[columns]
    return Z / np.maximum(spread, 1e-12)


def _targets(data: Dataset, rows: Array) -> Array:
    if data.is_classification:
        return np.eye(len(data.classes))[data.class_index[rows]]
    return _centred_ranks(data.y[rows, None])


def _centred_ranks(values: Array) -> Array:
    ranks = pd.DataFrame(values).rank(pct=True)
    return (ranks - ranks.mean()).fillna(0).to_numpy()


def _predict(asked: Array, Z: Array, Y: Array, hidden: Array) -> Array:
    """The mean Y of each asked row's nearest rows of Z, leaving out those `hidden` from it."""
    distances = (Z**2).sum(axis=1) - 2 * asked @ Z.T  # squared, less a constant for each row
    # Ties are settled by lot, or rows with the same inputs would share their neighbours' noise.
    distances += 1e-9 * np.random.default_rng(0).random(distances.shape)
    distances[hidden] = np.inf
    k = max(1, min(_NEIGHBOURS, (~hidden).sum(axis=1).min()))
    return Y[np.argpartition(distances, k - 1, axis=1)[:, :k]].mean(axis=1)


def _share_a_level(values: Array, groups: Array, least: float) -> bool:
    """Rows of a group are correlated, by more than when the same values are dealt at random."""
    values, sizes = values - values.mean(axis=0), np.bincount(groups)
    if sizes.max() < 2 or not values.any():
        return False

    def correlation(values: Array) -> float:
        sums = np.column_stack([np.bincount(groups, column) for column in values.T])
        products = (sums**2).sum(axis=1) - np.bincount(groups, (values**2).sum(axis=1))
        by_group = products[sizes > 1] / (sizes * (sizes - 1))[sizes > 1]  # so no one group decides
        return float(by_group.mean() / (values**2).sum(axis=1).mean())

    rng, found = np.random.default_rng(0), correlation(values)
    return found > least and all(correlation(rng.permutation(values)) < found for _ in range(700))


def _follows_itself(steps: pd.DataFrame) -> bool:
    """`steps` is indexed by series and time. Each series is taken about its own mean."""
    now = steps - steps.groupby(level=0).transform("mean")
    products = (now * now.groupby(level=0).shift()).dropna().sum(axis=1).to_numpy()
    variance = float((now**2).to_numpy().sum(axis=1).mean())
    return bool(products.sum() > 2 * _ALIKE * variance * len(products)) and _is_sure(products)


def _is_sure(gains: Array) -> bool:
    return len(gains) > 2 and bool(gains.mean() > _SURE * gains.std(ddof=1) / np.sqrt(len(gains)))
