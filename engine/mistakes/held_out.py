"""A model's answers on its cross-validation rows, and the worst of them."""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from ..advice.judge.estimates import clusters_of
from ..arrays import Array
from ..errors import InputError
from ..training.run import Run

# The chance that an analysis flags something when there is really nothing to find.
FALSE_ALARMS = 0.05


class HeldOutAnswers(NamedTuple):
    """Each array has an entry for each row. Classes are positions in `Dataset.classes`."""

    part: Literal["validation", "train"]  # the training rows only if none were held out
    rows: Array
    actual: Array
    predicted: Array
    errors: Array  # 0 or 1, or for regression |actual − predicted|
    clusters: Array | None = None  # rows that may err together: a group, or a stretch of time

    def inflation(self, values: Array) -> float:
        """The factor by which the clusters widen the standard error of the mean of `values`."""
        values = values - values.mean()
        if self.clusters is None or not values.any():
            return 1.0
        sums = np.bincount(self.clusters, values)
        return float(np.sqrt(max(1, (sums @ sums) / (values @ values))))

    @property
    def rounding(self) -> float:
        """A difference in error smaller than this comes from rounding, and not from the model."""
        return 1e-5 * float(self.actual.std() or np.abs(self.actual).max())


class WorstRows(NamedTuple):
    """The rows with the largest mistakes, the worst first."""

    rows: Array
    actual: Array
    predicted: Array
    chances: Array | None  # the probability that the model gave to the actual class


def held_out_answers(run: Run) -> HeldOutAnswers:
    data = run.dataset
    part: Literal["validation", "train"] = "validation" if len(run.split.validation) else "train"
    rows = getattr(run.split, part)
    if not np.isfinite(run.row_scores(data.X[rows], data.y[rows]).cost).all():
        raise InputError("no_answers", "the model's outputs have overflowed")
    actual = (data.class_index if data.is_classification else data.y)[rows]
    predicted = predictions(run, data.X[rows])
    errors = actual != predicted if data.is_classification else np.abs(actual - predicted)
    errors = errors.astype(float)
    clusters = None if data.split_kind == "random" else clusters_of(data, rows)
    return HeldOutAnswers(part, rows, actual, predicted, errors, clusters)


def predictions(run: Run, X: Array) -> Array:
    """Numbers on the scale of `Dataset.y`, or positions of classes."""
    data, predicted = run.dataset, run.predict_y(X)
    return np.searchsorted(data.classes, predicted) if data.is_classification else predicted


def worst_rows(run: Run, answers: HeldOutAnswers, most: int = 20) -> WorstRows:
    """The largest misses, or the wrong rows whose actual class was thought least likely."""
    data, (_, rows, actual, predicted, errors, _) = run.dataset, answers
    if not data.is_classification:
        worst = np.argsort(-errors, kind="stable")[:most]
        return WorstRows(rows[worst], actual[worst], predicted[worst], None)
    chances = run.predict_proba(data.X[rows])[np.arange(len(rows)), actual]
    # The loss still ranks rows whose probability has rounded to 0.
    loss = replace(run, class_weights=None).row_scores(data.X[rows], data.y[rows]).cost
    order = np.lexsort((-loss, chances))
    worst = order[errors[order] > 0][:most]
    return WorstRows(rows[worst], actual[worst], predicted[worst], chances[worst])
