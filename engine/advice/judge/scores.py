"""The cost and the error of each row, for a trained model or for any other predictions."""

from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...data.dataset import Dataset
from ...data.targets import ClassTargets
from ...measures import Answers
from ...model.outputs import OUTPUTS
from ...training.fitted import Model, Score
from ...training.setup import network_for
from .cross_validation import CrossValidation, Measure
from .progress import Progress, in_parts, unwatched

BLOCK = 2_000  # rows scored between two reports of progress
# How much a class's share of the rows should count in an answer, for each measure.
PRIOR_POWERS = {"error": 1, "f1": 0.5, "balanced_error": 0}


class RowScores(NamedTuple):
    """The loss and the error of each of `rows`, never with the penalty."""

    rows: Array
    cost: Array
    error: Array
    answers: Answers | None = None  # None for regression, and for a fit that diverged

    def of(self, measure: Measure) -> Array:
        """A number for each row, whose mean is the measure as a loss."""
        if measure == "cost":
            return self.cost
        if measure == "error" or self.answers is None:
            return self.error
        # F1 is 0/0 where no row is positive and none is said to be. That is no mistake.
        return np.nan_to_num(self.answers.row_losses(measure))

    def mean(self, measure: Measure) -> float:
        return float(self.of(measure).mean()) if len(self.rows) else np.nan

    def among(self, positions: Array) -> "RowScores":
        answers = self.answers and self.answers._replace(
            actual=self.answers.actual[positions], predicted=self.answers.predicted[positions]
        )
        return RowScores(self.rows[positions], self.cost[positions], self.error[positions], answers)


def score_rows(
    model: Model, dataset: Dataset, rows: Array, on_progress: Progress = unwatched
) -> RowScores:
    """A fit that diverged has NaN for every score, so that no average can quietly include it."""
    scores = np.full((len(Score._fields), len(rows)), np.nan)
    predicted, answers = np.zeros(len(rows), int), None
    if model.status != "diverged":
        for start, _ in in_parts(range(0, len(rows), BLOCK), on_progress):
            block = slice(start, start + BLOCK)
            z, y = model.row_outputs(dataset.X[rows[block]], dataset.y[rows[block]])
            scores[:, block] = model.output_scores(z, y)
            if isinstance(model.targets, ClassTargets):
                predicted[block] = model.targets.decide(z)
        if dataset.is_classification:
            answers = Answers.of(dataset, rows, predicted)
    # Far outside its training rows a polynomial can overflow. The cap keeps squares finite.
    cost, error = np.minimum(scores, 1e150)
    return RowScores(rows, cost, error, answers)


def score_predictions(
    cv: CrossValidation, rows: Array, H: Array, learnt_from: Array, smallest: float = 1e-3
) -> RowScores:
    """Score m × K probabilities, or m × 1 numbers. Probabilities are kept above `smallest`.

    By Bayes' rule, the classes' shares in the rows that H was `learnt_from` give way to those that
    suit the experiment's cost, and then to those that suit its measure.
    """
    data, Y = cv.dataset, target_columns(cv.dataset, rows)
    if not data.is_classification:
        squared = ((H - Y) ** 2)[:, 0]
        return RowScores(rows, squared / 2, squared)
    counts = class_counts(data, cv.rows)
    weights = counts.mean() / counts if cv.experiment.model.class_weights == "balanced" else 1
    likelihood = H.clip(1e-12) / class_counts(data, learnt_from)
    P = likelihood * counts * weights
    P = (P / P.sum(axis=1, keepdims=True)).clip(smallest, 1 - smallest)
    network = network_for(cv.experiment, data)
    z, units = np.log(P if network.output == "softmax" else P / (1 - P)), network.sizes[-1]
    cost = OUTPUTS[network.output].loss(z.T[-units:], Y.T[-units:]) * (Y * weights).sum(axis=1)
    return score_answers(
        data, rows, (likelihood * counts ** PRIOR_POWERS[cv.measure]).argmax(1), cost
    )


def score_answers(dataset: Dataset, rows: Array, predicted: Array, cost: Array) -> RowScores:
    answers = Answers.of(dataset, rows, predicted)
    return RowScores(rows, cost, (predicted != answers.actual).astype(float), answers)


def target_columns(dataset: Dataset, rows: Array) -> Array:
    """m × K one-hot classes, or m × 1 numbers."""
    y = dataset.y[rows, None]
    return (y == dataset.classes).astype(float) if dataset.is_classification else y


def class_counts(dataset: Dataset, rows: Array) -> Array:
    """The rows of each class, counted as at least 1 so that we can divide by them."""
    return np.bincount(dataset.class_index[rows], minlength=len(dataset.classes)).clip(1)
