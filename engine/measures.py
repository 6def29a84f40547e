"""What a classifier is judged by, which matters most when one class is rare.

Every measure here is a loss, so lower is better: "f1" is 1 − F1. A class is known by its position
in `Dataset.classes`. Entry (j, k) of a confusion matrix counts class j's rows predicted as k.
"""

from typing import Literal, NamedTuple

import numpy as np

from .arrays import Array
from .data.dataset import Dataset
from .experiment import Experiment

ClassMeasure = Literal["error", "balanced_error", "f1"]

SKEWED_BELOW = 0.25  # the rarest class's rows as a share of the commonest's: 20% against 80%
RARER_BELOW = 0.4  # a share of the rows. Nearer to a half, the second class stays the positive one


class MeasureChoice(NamedTuple):
    measure: ClassMeasure | Literal["cost"]
    reason: Literal["chosen", "skewed", "even", "regression"]


def is_skewed(dataset: Dataset) -> bool:
    counts = dataset.class_counts
    return dataset.is_classification and bool(counts.min() < SKEWED_BELOW * counts.max())


def measure_for(experiment: Experiment, dataset: Dataset) -> MeasureChoice:
    if not dataset.is_classification:
        return MeasureChoice("cost", "regression")
    if experiment.scoring.measure != "auto":
        return MeasureChoice(experiment.scoring.measure, "chosen")
    if is_skewed(dataset):
        return MeasureChoice("balanced_error", "skewed")
    return MeasureChoice("error", "even")


def positive_class(dataset: Dataset) -> int:
    """The class that precision, recall and the threshold speak of: the rare one."""
    counts = dataset.class_counts
    if len(counts) == 2:
        return 0 if counts[0] < RARER_BELOW * counts.sum() else 1
    return int(counts.argmin())


@np.errstate(invalid="ignore")
def loss(measure: ClassMeasure, confusion: Array, positive: int) -> Array:
    """Of a confusion matrix, or of each in a stack. Classes with no rows to judge are left out.

    error            the share of rows that are wrong
    balanced_error   each class's own error, averaged
    f1               1 − 2PR/(P + R) of the positive class; with more than two, the classes' mean
    """
    wrong, total = _wrong_and_total(measure, confusion, positive)
    return (wrong / np.maximum(total, 1)).sum(axis=-1) / (total > 0).sum(axis=-1)


class Answers(NamedTuple):
    """The true and the predicted class of some rows."""

    actual: Array
    predicted: Array
    classes: int
    positive: int

    @classmethod
    def of(cls, dataset: Dataset, rows: Array, predicted: Array) -> "Answers":
        actual = dataset.class_index[rows]
        return cls(actual, predicted, len(dataset.classes), positive_class(dataset))

    @property
    def confusion(self) -> Array:
        K = self.classes
        return np.bincount(self.actual * K + self.predicted, minlength=K * K).reshape(K, K)

    def loss(self, measure: ClassMeasure) -> float:
        return float(loss(measure, self.confusion, self.positive))

    @np.errstate(invalid="ignore", divide="ignore")
    def row_losses(self, measure: ClassMeasure) -> Array:
        """A number for each row. Their mean is the loss, and their spread gives its standard error.

        The loss is a mean of ratios, and this is each row's first-order effect on them.
        """
        K, m = self.classes, len(self.actual)
        wrong, total = _wrong_and_total(measure, self.confusion, self.positive)
        cells, row_of = np.unique(self.actual * K + self.predicted, return_inverse=True)
        one_row = (cells[:, None] == np.arange(K * K)).reshape(-1, K, K)  # a matrix for each cell
        own_wrong, own_total = _wrong_and_total(measure, one_row, self.positive)
        parts, total = (total > 0).sum(), np.maximum(total, 1)
        effect = ((own_wrong - wrong / total * own_total) / total).sum(axis=-1) * m / parts
        return self.loss(measure) + effect[row_of]


def _wrong_and_total(measure: ClassMeasure, confusion: Array, positive: int) -> tuple[Array, Array]:
    """Each measure is the mean of wrong / total along the last axis."""
    actual, predicted = confusion.sum(axis=-1), confusion.sum(axis=-2)
    right = np.diagonal(confusion, axis1=-2, axis2=-1)
    if measure == "error":
        return (actual - right).sum(axis=-1, keepdims=True), actual.sum(axis=-1, keepdims=True)
    if measure == "balanced_error":
        return actual - right, actual
    judged = [positive] if confusion.shape[-1] == 2 else slice(None)
    total = (actual + predicted)[..., judged]  # 2 TP + FP + FN
    return total - 2 * right[..., judged], total
