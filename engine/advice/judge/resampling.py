"""How sure an average error is, by the bootstrap.

A resample counts each row a random number of times (Poisson, with mean 1). Every model meets the
same resamples, so the difference between two models is paired: rows that are hard for both cancel.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...measures import ClassMeasure
from .cross_validation import Measure
from .intervals import error_interval
from .trials import RowScores

RESAMPLES = 2000
GROUPS = 499  # past this many rows, rows are resampled in groups, so the cost stays level
FAR = 3  # times a limit


class Estimate(NamedTuple):
    value: float
    resamples: Array
    rows: float = 0  # for any measure but the cost, how many rows it is as sure as a share of

    @classmethod
    def exactly(cls, value: float) -> "Estimate":
        return cls(value, np.full(RESAMPLES, value))

    def interval(self, share: float = 0.95) -> tuple[float, float]:
        """The middle `share` of the resamples, or for a share the binomial interval."""
        if self.rows and not np.isnan(self.value):
            return error_interval(self.value, self.rows, share)
        low, high = np.quantile(self.resamples, [(1 - share) / 2, (1 + share) / 2])
        return min(float(low), self.value), max(float(high), self.value)

    def minus(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, self.resamples - other.resamples)

    def chance_below(self, other: "Estimate") -> float:
        """The share of resamples in which this is the lower."""
        return float(np.mean(self.resamples < other.resamples * (1 - 1e-9)))

    def is_far_above(self, limit: float) -> bool:
        """Whether this is a cost that its resamples must not talk back down to `limit`.

        Over a third of them leave out any one row. If that row's error is huge, it still happened.
        """
        return not self.rows and self.value > FAR * limit

    def __repr__(self) -> str:
        return "{:.4g} (95%: {:.4g} to {:.4g})".format(self.value, *self.interval())


def estimate(scores: Sequence[RowScores], measure: Measure | ClassMeasure) -> Estimate:
    """The mean of the folds' means, as on the curves, and that mean in each resample."""
    scored = np.concatenate([fold.rows for fold in scores])
    groups = scored % GROUPS
    values = np.concatenate([fold.of(measure) for fold in scores])
    weights = np.concatenate([np.full(len(fold.rows), 1 / len(fold.rows)) for fold in scores])
    totals = _counts() @ np.bincount(groups, weights * values, GROUPS)
    rows = _counts() @ np.bincount(groups, weights, GROUPS)
    mean = float(np.mean([fold.mean(measure) for fold in scores]))
    resamples = np.divide(totals, rows, out=np.full(RESAMPLES, mean), where=rows > 0)
    return Estimate(mean, resamples, _rows_behind(scores, measure))


def _rows_behind(scores: Sequence[RowScores], measure: Measure) -> float:
    """An average of the classes' own errors is about as unsure as that of the rarest."""
    rows, firsts = np.unique(np.concatenate([fold.rows for fold in scores]), return_index=True)
    answers = [fold.answers for fold in scores if fold.answers]
    if measure in ("cost", "error") or len(answers) < len(scores):
        return 0 if measure == "cost" else len(rows)
    actual = np.concatenate([fold.actual for fold in answers])[firsts]
    counts = np.bincount(actual, minlength=answers[0].classes)
    if measure == "f1" and len(counts) == 2:
        return max(int(counts[answers[0].positive]), 1)
    return float(np.count_nonzero(counts) ** 2 / (1 / counts[counts > 0]).sum())


@cache
def _counts() -> Array:
    return np.random.default_rng(0).poisson(1, (RESAMPLES, GROUPS)).astype(float)
