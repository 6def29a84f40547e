"""What any model on these folds is measured against: guessing, and the best that is in reach."""

from typing import Literal, NamedTuple

import numpy as np

from ...data.splits import Fold
from ...errors import invalid_setting
from . import references
from .cross_validation import CrossValidation, Measure
from .estimates import Estimate, estimate
from .guessing import Guess, guessing
from .progress import Progress, in_parts, unwatched
from .scores import RowScores, score_predictions

BaselineSource = Literal["floor", "given", "model", "linear", "neighbours", "kernel", "trees"]


class Baseline(NamedTuple):
    level: Estimate  # by the measure in use
    source: BaselineSource
    cost: Estimate  # the lowest J, which may be another model's. NaN if the level was given
    cost_source: BaselineSource
    guess: Guess

    @property
    def is_known(self) -> bool:
        """Whether it is the true floor. If not, it is only the best error that was found."""
        return self.source in ("floor", "given")

    def shown(self, measure: Measure, validation: Estimate) -> "Baseline":
        """The baseline for a chart in `measure`. The model's own error replaces it if lower."""
        is_other = measure == "cost" and not np.isnan(self.cost.value)
        one = self._replace(level=self.cost, source=self.cost_source) if is_other else self
        is_beaten = not one.is_known and validation.value < one.level.value
        return one._replace(level=validation, source="model") if is_beaten else one


def find_baseline(
    cv: CrossValidation, given: float | None = None, on_progress: Progress = unwatched
) -> Baseline:
    """The figure `given`, or the true function's error, or else the best reference model's."""
    if given is not None:
        if not 0 <= given < np.inf:
            raise invalid_setting("baseline", given, "finite and not negative")
        return Baseline(
            Estimate.exactly(given), "given", Estimate.exactly(np.nan), "given", guessing(cv)
        )
    by_fold = [_rivals(cv, fold, report) for fold, report in in_parts(cv.folds, on_progress)]
    rivals = list(zip(*by_fold, strict=True))

    def best(measure: Measure) -> tuple[Estimate, BaselineSource]:
        folds = min(rivals, key=lambda one: sum(scores.mean(measure) for _, scores in one))
        return estimate(cv.dataset, [scores for _, scores in folds], measure), folds[0][0]

    return Baseline(*best(cv.measure), *best("cost"), guessing(cv))


def _rivals(cv: CrossValidation, whole: Fold, on_progress: Progress) -> list[tuple[str, RowScores]]:
    """Score the reference models, or the true function, on the rows that score the model."""
    data = cv.dataset
    train, rows = fold = references.reference_fold(data, whole, cv.measure not in ("cost", "error"))
    if data.toy is not None:
        return [
            ("floor", score_predictions(cv, rows, data.toy.truth(data.X[rows]), cv.rows, 1e-12))
        ]
    predictions = references.reference_predictions(data, fold, on_progress)
    return [(name, score_predictions(cv, rows, H, train)) for name, H in predictions]
