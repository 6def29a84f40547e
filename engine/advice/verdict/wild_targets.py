"""A few targets such as −9999 can be nearly all of the cost. Then the model is not at fault."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...data_checks.outliers import outliers
from ..judge.cross_validation import CrossValidation
from ..judge.trials import RowScores

MOST_OF_THE_COST = 0.5


class WildTargets(NamedTuple):
    rows: int
    share: float  # of the held-out cost


def wild_targets(cv: CrossValidation, held_out: Sequence[RowScores]) -> WildTargets | None:
    """Those that `check_data` would report, if they carry most of the cost."""
    data, rows = cv.dataset, cv.rows
    if data.is_classification or data.toy:
        return None
    found = outliers(data.target_name, data.y[rows], rows, data.X.shape[1] + 1, in_target=True)
    if found is None:
        return None
    wild = sum(fold.cost[np.isin(fold.rows, found.positions)].sum() for fold in held_out)
    total = sum(fold.cost.sum() for fold in held_out)
    is_most = wild > MOST_OF_THE_COST * total
    return WildTargets(len(found.positions), float(wild / total)) if is_most else None
