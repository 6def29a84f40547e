"""What every threshold would do to a model of two classes, on some of its rows.

scikit-learn is imported when first needed, because it takes about a second.
"""

from typing import NamedTuple

import numpy as np

from .. import measures
from ..arrays import Array
from ..data.targets import cut_at
from ..errors import InputError
from ..measures import ClassMeasure
from .run import Run

SUREST = 30.0  # log-odds. Much further out, a probability can no longer be told from 1


class Rates(NamedTuple):
    """Rates for the positive class. A rate that would be 0 / 0 is NaN."""

    precision: Array
    recall: Array
    false_alarms: Array  # the share of negative rows that are predicted positive

    @classmethod
    @np.errstate(invalid="ignore")
    def of(cls, confusion: Array, positive: int) -> "Rates":
        found, missed = confusion[..., positive, positive], confusion[..., positive, 1 - positive]
        negatives = confusion[..., 1 - positive, :]
        alarms = negatives[..., positive]
        return cls(found / (found + alarms), found / (found + missed), alarms / negatives.sum(-1))


class TradeOffCurves(NamedTuple):
    precision_recall: Array  # a row for each corner: recall, precision
    roc: Array  # the same: false alarms, recall
    average_precision: float
    roc_area: float


class TradeOff:
    def __init__(self, run: Run, rows: Array) -> None:
        data = run.dataset
        if len(data.classes) != 2:
            raise InputError("needs_two_classes", "a threshold needs exactly two classes")
        self.positive = measures.positive_class(data)
        self.actual = data.class_index[rows]
        self.log_odds = log_odds(run, data.X[rows])
        # As `targets.decide` has it: a tie goes to the second class only with a single unit.
        self._ties_are_positive = (run.network.sizes[-1] == 1) == (self.positive == 1)

    @property
    def has_both_classes(self) -> bool:
        return len(np.unique(self.actual)) == 2

    def confusions(self, thresholds: Array) -> Array:
        """A confusion matrix for each threshold."""
        cuts = [cut_at(threshold, positive=1) for threshold in thresholds]
        confusion = np.empty((len(cuts), 2, 2), int)
        for k in (0, 1):
            ranked = np.sort(self.log_odds[self.actual == k])
            below = np.searchsorted(ranked, cuts, "left" if self._ties_are_positive else "right")
            confusion[:, k, 1 - self.positive] = below
            confusion[:, k, self.positive] = len(ranked) - below
        return confusion

    def losses(self, measure: ClassMeasure, thresholds: Array) -> Array:
        return measures.loss(measure, self.confusions(thresholds), self.positive)

    def best(self, measure: ClassMeasure) -> float:
        """The threshold with the least loss, with few digits. A tie goes to the nearest to 0.5."""
        ranked = np.unique(self.log_odds.clip(-SUREST, SUREST))
        cuts = np.r_[0, ranked[0] - 1, (ranked[:-1] + ranked[1:]) / 2, ranked[-1] + 1]
        thresholds = 1 / (1 + np.exp(-cuts[np.argsort(np.abs(cuts), kind="stable")]))
        losses = self.losses(measure, thresholds)
        exact = thresholds[losses.argmin()]
        rounded = np.array([float(f"{exact:.{digits}g}") for digits in range(2, 18)])
        rounded = rounded[rounded < 1]
        return float(rounded[self.losses(measure, rounded).argmin()])

    def curves(self) -> TradeOffCurves:
        from sklearn import metrics

        pair = self.actual == self.positive, self.log_odds
        precision, recall, _ = metrics.precision_recall_curve(*pair, drop_intermediate=True)
        false_alarms, found, _ = metrics.roc_curve(*pair)
        return TradeOffCurves(
            np.column_stack([recall, precision])[:-1],  # its last point belongs to no threshold
            np.column_stack([false_alarms, found]),
            float(metrics.average_precision_score(*pair)),
            float(metrics.auc(false_alarms, found)),
        )


def log_odds(run: Run, X: Array) -> Array:
    """log(P / (1 − P)) of the positive class. Unlike P, it still ranks the surest rows."""
    z, _ = run.row_outputs(X, run.dataset.y[:0])
    with np.errstate(invalid="ignore"):
        second = np.nan_to_num(z[0] if len(z) == 1 else z[1] - z[0]).clip(-1e150, 1e150)
    return second if measures.positive_class(run.dataset) == 1 else -second


def choosing_part(run: Run) -> str:
    """The rows to choose a threshold on: cross-validation, or training if that lacks a class."""
    held_out = run.dataset.class_index[run.split.validation]
    return "validation" if len(np.unique(held_out)) == 2 else "train"


def best_threshold(run: Run, measure: ClassMeasure) -> float:
    return TradeOff(run, getattr(run.split, choosing_part(run))).best(measure)
