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


class GapLimits(NamedTuple):
    bias: float  # T, for training − baseline
    variance: float  # for held-out − training
    both: float  # for the two together, held-out − baseline


def gap_limits(cv: CrossValidation, baseline: Baseline, guessing: float, train: float) -> GapLimits:
    """In proportion to the errors at stake: two points are little beside 30%, and much beside 2%.

    Training error falls below the baseline as held-out error rises above it, hence 2T. A biased
    classifier's many mistakes vary more by chance, so it is allowed a little more. Together
    the gaps matter if the baseline cuts the error by a quarter, and by two standard errors more.
    A noise floor is exempt from that, since no model reaches it on a finite sample.
    """
    level, rows, leeway = baseline.level.value, len(cv.rows), 0.0
    if cv.dataset.is_classification:
        T = 0.075 * min(guessing, 0.5) + 0.1 * level + 1e-100
        share = min(level + T / 2, 0.5)
        luck = np.sqrt(share * (1 - share) / rows)
        leeway = 0.1 * max(0.0, train - level)
    else:
        # With a constant y, rounding error is all that is left to compare a gap with.
        rounding = 1e-12 * float(np.mean(cv.dataset.y[cv.rows] ** 2))
        T = max(0.05 * guessing + 0.1 * level, rounding, 1e-100)
        luck = level * np.sqrt(2 / rows)
    both = np.inf if baseline.source == "floor" else max(level / 3 + 2 * float(luck), T / 2)
    return GapLimits(T, 2 * T + leeway, both)


def large_gaps(baseline: Any, train: Any, validation: Any, limits: GapLimits) -> Gaps:
    """Two gaps that pass alone may still be too much together. Then the larger is blamed."""
    bias, variance = (train - baseline) / limits.bias, (validation - train) / limits.variance
    together = validation - baseline > limits.both
    return Gaps(
        (bias > 1) | (together & (bias >= variance)),
        (variance > 1) | (together & (variance > bias)),
    )


def fits_by_heart(train: float, validation: float) -> bool:
    """Whether next to no training error is left, so that a looser fit has nothing to gain."""
    return train < validation / 20


def gaps_at(
    cv: CrossValidation, baseline: Baseline, guessing: float, train: float, validation: float
) -> Gaps:
    """For one point of a curve, in `cv.measure`: what the verdict would find there."""
    baseline = baseline.or_model(Estimate.exactly(validation))
    limits = gap_limits(cv, baseline, guessing, train)
    return large_gaps(baseline.level.value, train, validation, limits)
