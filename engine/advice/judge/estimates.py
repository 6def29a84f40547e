"""A mean error, and how far it may be from the error on all new data.

Two models are compared by the bootstrap. A resample counts each row a random number of times
(Poisson, with mean 1). Both meet the same resamples, so rows that are hard for both cancel. Rows of
one group, or of one stretch of a series, are resampled together.
"""

from collections.abc import Sequence
from functools import cache
from math import ceil
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...data.dataset import Dataset
from ...measures import positive_class
from .cross_validation import Measure
from .scores import RowScores

RESAMPLES = 2000
BINS = 499  # past this many, rows are resampled in bins, so that the work stays level


class Estimate(NamedTuple):
    value: float
    resamples: Array
    rows: float = 0  # it is as sure as a mean of this many independent rows; 0 if it is exact
    worst: float | None = None  # of a cost, what its worst row adds. None for a share

    @classmethod
    def exactly(cls, value: float) -> "Estimate":
        return cls(value, np.full(RESAMPLES, value))

    def interval(self, confidence: float = 0.95) -> tuple[float, float]:
        """A share gets Clopper and Pearson's interval: no errors in 30 rows gives 0% to 11.6%.

        With m normal residuals, m × cost / true cost is χ² with m degrees of freedom. A sample
        tends to miss the worst rows, so a cost's upper end counts its worst one twice.
        """
        from scipy.special import betaincinv, chdtri  # slow to import, and not always needed

        value, rows, tail = self.value, self.rows, (1 - confidence) / 2
        if not rows or np.isnan(value):
            return value, value
        if self.worst is not None:
            large, small = chdtri(rows, [tail, 1 - tail]) / rows
            return float(value / large), float((value + self.worst) / small)
        wrong, right = np.clip([value, 1 - value], 0, 1) * rows
        return (
            float(betaincinv(wrong, right + 1, tail)) if wrong else 0.0,
            float(betaincinv(wrong + 1, right, 1 - tail)) if right else 1.0,
        )

    def change_from(self, other: "Estimate", confidence: float) -> tuple[float, float]:
        """The confidence interval of this error minus the other."""
        ends = [(1 - confidence) / 2, (1 + confidence) / 2]
        low, high = np.quantile(self.resamples - other.resamples, ends)
        change = self.value - other.value
        return min(float(low), change), max(float(high), change)

    def chance_below(self, other: "Estimate") -> float:
        """The share of resamples in which this is the lower."""
        return float(np.mean(self.resamples < other.resamples * (1 - 1e-9)))

    def __repr__(self) -> str:
        return "{:.4g} (95%: {:.4g} to {:.4g})".format(self.value, *self.interval())


def estimate(dataset: Dataset, folds: Sequence[RowScores], measure: Measure) -> Estimate:
    """The mean of the folds' means, as on the curves. NaN if a fold has no score."""
    means = [fold.mean(measure) for fold in folds]
    if not np.isfinite(means).all():
        return Estimate.exactly(np.nan)
    mean, rows = float(np.mean(means)), np.concatenate([fold.rows for fold in folds])
    values = np.concatenate([fold.of(measure) for fold in folds])
    weights = np.concatenate([np.full(len(fold.rows), 1 / len(fold.rows)) for fold in folds])
    clusters = clusters_of(dataset, rows)
    totals, sizes = (
        _counts() @ np.bincount(clusters % BINS, w, BINS) for w in (weights * values, weights)
    )
    resamples = np.divide(totals, sizes, out=np.full(RESAMPLES, mean), where=sizes > 0)

    distinct = np.unique(rows)
    independent: float = len(distinct)
    if dataset.split_kind != "random":
        independent = min(independent, _independent_rows(values, clusters))
    if measure != "cost":
        return Estimate(mean, resamples, independent * _evenness(dataset, distinct, measure))
    # Where a few rows carry most of the cost, it is as unsure as that of fewer rows.
    spread = max(float((values / mean).var()), 2) if mean else 2
    return Estimate(mean, resamples, 2 * independent / spread, float(values.max()) / independent)


def clusters_of(dataset: Dataset, rows: Array) -> Array:
    """Neighbours in a series are alike, so it is cut into about 2√T stretches of its T times."""
    stretch = 1 if dataset.times is None else ceil(dataset.times.max() ** 0.5 / 2) or 1
    return dataset.units[rows] // stretch


def _independent_rows(values: Array, clusters: Array) -> float:
    """How many independent rows would give as sure a mean (Korn and Graubard's method)."""
    from scipy.special import stdtrit

    clusters = np.unique(clusters, return_inverse=True)[1]
    count, misses = clusters.max() + 1, (values - values.mean()) / (np.abs(values).max() or 1)
    between = (np.bincount(clusters, misses) ** 2).sum()
    if count == 1 or between < 1e-12:
        return count
    few = (count - 1) / count * (1.96 / stdtrit(count - 1, 0.975)) ** 2
    return max(count * few, len(values) * (misses**2).sum() / between * few, 1)


def _evenness(dataset: Dataset, rows: Array, measure: Measure) -> float:
    """A score that averages the classes is only as sure as this share of the rows would be."""
    counts = np.bincount(dataset.class_index[rows], minlength=len(dataset.classes))
    if measure == "error":
        return 1
    if measure == "f1" and len(counts) == 2:
        return max(counts[positive_class(dataset)], 1) / len(rows)
    return np.count_nonzero(counts) ** 2 / (1 / counts[counts > 0]).sum() / len(rows)


@cache
def _counts() -> Array:
    return np.random.default_rng(0).poisson(1, (RESAMPLES, BINS)).astype(float)
