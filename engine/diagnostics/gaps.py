"""Which gaps matter. The verdict and every curve ask here, so that they cannot disagree."""

from typing import Any, NamedTuple

import numpy as np

from .baseline import Baseline
from .cross_validation import CrossValidation
from .resampling import Estimate


class Gaps(NamedTuple):
    """Whether each is large enough to matter: one answer, or one for each resample."""

    bias: Any
    variance: Any


def gap_limits(T: float) -> Gaps:
    """Training error falls below the baseline as held-out error rises above it, hence 2T."""
    return Gaps(T, 2 * T)


def large_gaps(baseline: Any, train: Any, validation: Any, T: float) -> Gaps:
    limits = gap_limits(T)
    return Gaps(train - baseline > limits.bias, validation - train > limits.variance)


def gaps_at(cv: CrossValidation, baseline: Baseline, train: float, validation: float) -> Gaps:
    """For one point of a curve, in `cv.measure`: what the verdict would find there."""
    level = baseline.or_model(Estimate.exactly(validation)).level.value
    return large_gaps(level, train, validation, tolerance(cv, level))


def tolerance(cv: CrossValidation, baseline: float) -> float:
    """T: 5 points of 0/1 error, or 5% of y's spread and 10% of the baseline."""
    if cv.dataset.is_classification:
        return 0.05
    # With a constant y, rounding error is all that is left to compare a gap with.
    rounding = 1e-12 * float(np.mean(cv.dataset.y[cv.rows] ** 2))
    return max(0.05 * guessing_error(cv) + 0.1 * baseline, rounding)


def guessing_error(cv: CrossValidation) -> float:
    y = cv.dataset.y[cv.rows]
    if cv.dataset.is_classification:
        return float(1 - np.unique(y, return_counts=True)[1].max() / len(y))
    return float(y.var() / 2)
