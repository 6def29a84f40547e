"""The error of each group of rows, and whether chance explains why it is above the others'.

Among a hundred groups some look bad by luck. So each p-value is multiplied by the number of groups
tested (Bonferroni's correction), which holds however much the groups overlap.

scipy.stats is imported when first needed, because it takes about a second.
"""

from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Array
from ..data.dataset import Dataset
from .grouping import GroupLabel, by_class, by_input, by_range
from .held_out import FALSE_ALARMS, HeldOutAnswers

FEWEST_ROWS = 3  # a smaller group is shown, but not tested


class GroupError(NamedTuple):
    label: GroupLabel
    rows: int
    error: float  # the share that is wrong, or the mean absolute error
    others: float  # the same, of all the other rows
    chance: float  # the p-value after the correction, which may exceed 1. Infinite if no worse

    @property
    def is_flagged(self) -> bool:
        return self.chance <= FALSE_ALARMS


class Breakdown(NamedTuple):
    by: Literal["class", "prediction", "input"]
    name: str  # of the input, or else of the target
    groups: list[GroupError]

    @property
    def clearest(self) -> GroupError:
        return min(self.groups, key=lambda group: (group.chance, -group.error))


class GroupErrors(NamedTuple):
    overall: float
    tested: int
    breakdowns: list[Breakdown]  # by class or prediction, then by each input that varies

    @property
    def flagged(self) -> list[Breakdown]:
        """The breakdowns that have a flagged group, with the strongest evidence first."""
        found = [each for each in self.breakdowns if each.clearest.is_flagged]
        return sorted(found, key=lambda each: each.clearest.chance)


def group_errors(data: Dataset, answers: HeldOutAnswers) -> GroupErrors:
    """Pictures are grouped by class only, because grouping by one pixel's value means nothing."""
    from scipy.special import ndtr, ndtri

    errors, m = answers.errors, len(answers.rows)
    first = by_class(answers.actual) if data.is_classification else by_range(answers.predicted)
    inputs = [] if data.image_order else by_input(data, answers.rows)
    groupings = [(data.target_name, first), *(pair for pair in inputs if len(pair[1]) > 1)]

    members = [rows for _, groups in groupings for _, rows in groups]
    sizes = np.array([len(rows) for rows in members])
    totals = np.array([errors[rows].sum() for rows in members])
    with np.errstate(invalid="ignore", divide="ignore"):
        means, others = totals / sizes, (errors.sum() - totals) / (m - sizes)
        p = _fisher(errors, sizes, totals) if data.is_classification else _rank_sum(errors, members)
    if (inflation := answers.inflation(errors)) > 1:
        p = ndtr(ndtri(p) / inflation)  # six visits of one patient are not six pieces of evidence
    is_tested = (sizes >= FEWEST_ROWS) & (sizes < m)
    is_worse = means > others + answers.rounding
    chances = np.where(is_tested & is_worse, p * is_tested.sum(), np.inf)

    figures = zip(sizes.tolist(), means.tolist(), others.tolist(), chances.tolist(), strict=True)
    breakdowns = [
        Breakdown("input", name, [GroupError(label, *next(figures)) for label, _ in groups])
        for name, groups in groupings
    ]
    breakdowns[0] = breakdowns[0]._replace(by="class" if data.is_classification else "prediction")
    return GroupErrors(float(errors.mean()), int(is_tested.sum()), breakdowns)


def _fisher(errors: Array, sizes: Array, wrong: Array) -> Array:
    """The chance that as many rows, picked at random, would hold at least as many mistakes."""
    from scipy.stats import hypergeom

    return hypergeom.sf(wrong - 1, len(errors), errors.sum(), sizes)


def _rank_sum(errors: Array, members: list[Array]) -> Array:
    """Mann and Whitney's test. It goes by ranks, so one wild row cannot condemn its group."""
    from scipy.stats import norm, rankdata

    m, ranks = len(errors), rankdata(errors)
    sizes = np.array([len(rows) for rows in members])
    excess = np.array([ranks[rows].sum() for rows in members]) - sizes * (m + 1) / 2
    spread = np.sqrt(ranks.var() * sizes * (m - sizes) / (m - 1))
    return norm.sf((excess - 0.5) / spread)
