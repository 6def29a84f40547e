"""Whether a regression leans one way in some range of its predictions."""

from typing import NamedTuple, cast

import numpy as np

from .grouping import Span, by_range
from .held_out import FALSE_ALARMS, HeldOutAnswers


class ResidualRange(NamedTuple):
    span: Span  # of the predictions
    rows: int
    lean: float  # the mean of actual − predicted, so a positive one means predictions too low
    is_flagged: bool


def residual_ranges(answers: HeldOutAnswers) -> list[ResidualRange]:
    """Each range gets Student's two-sided test, with Bonferroni's correction.

    Where noise is lopsided, a range that lacks its rare large values looks both off centre and
    tight. So no range's spread is taken to be less than that of all the ranges pooled.
    """
    from scipy.stats import t

    residuals, groups = answers.actual - answers.predicted, by_range(answers.predicted)
    squares = [residuals[rows].var() * len(rows) for _, rows in groups]
    pooled = sum(squares) / max(1, len(residuals) - len(groups))
    within = residuals.copy()
    for _, rows in groups:
        within[rows] -= residuals[rows].mean()
    ranges, inflation = [], answers.inflation(within)
    for (span, rows), own in zip(groups, squares, strict=True):
        n, lean = len(rows), float(residuals[rows].mean())
        standard_error = inflation * np.sqrt(max(own / max(1, n - 1), pooled) / n)
        margin = t.isf(FALSE_ALARMS / (2 * len(groups)), n - 1) * standard_error  # NaN for one row
        is_flagged = bool(abs(lean) > margin + answers.rounding)
        ranges.append(ResidualRange(cast(Span, span), n, lean, is_flagged))
    return ranges
