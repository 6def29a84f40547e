"""How far one score on held-out rows may be from the score on all new data.

scipy.stats is imported when first needed, because it takes about a second.
"""

import numpy as np

from ...arrays import Array
from .cross_validation import Measure


def score_interval(by_row: Array, measure: Measure, share: float = 0.95) -> tuple[float, float]:
    """For the mean of each row's 0/1 error or cost. NaN if there is no row, or a score is NaN."""
    if len(by_row) == 0 or not np.isfinite(by_row).all():
        return np.nan, np.nan
    if measure == "error":
        return error_interval(float(by_row.mean()), len(by_row), share)
    return cost_interval(by_row, share)


def error_interval(error: float, rows: float, share: float = 0.95) -> tuple[float, float]:
    """Clopper and Pearson's binomial interval. No errors in 30 rows gives 0% to 11.6%."""
    from scipy.stats import beta

    error = min(max(error, 0), 1)  # rounding can put a mean of shares just outside
    wrong, right, tail = error * rows, (1 - error) * rows, (1 - share) / 2
    return (
        float(beta.ppf(tail, wrong, right + 1)) if wrong else 0.0,
        float(beta.isf(tail, wrong + 1, right)) if right else 1.0,
    )


def cost_interval(losses: Array, share: float = 0.95) -> tuple[float, float]:
    """Losses are skewed, so the true cost can lie much further above their mean than below it.

    With m normal residuals, m × mean / true cost is χ² with m degrees of freedom. Where a few rows
    carry most of the loss, the mean is as unsure as that of fewer rows: 2m × mean² / variance.
    A sample tends to miss the worst rows, so the upper end counts its worst one twice.
    """
    from scipy.stats import chi2

    mean, m = float(losses.mean()), len(losses)
    if mean == 0:
        return 0.0, 0.0
    freedom = 2 * m / max(float((losses / mean).var()), 2)
    small, large = chi2.ppf([(1 - share) / 2, (1 + share) / 2], freedom) / freedom
    return float(mean / large), float((mean + losses.max() / m) / small)
