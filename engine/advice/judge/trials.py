"""Fit and score: the one function that every curve, verdict and remedy is built on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...data.dataset import Dataset
from ...data.targets import ClassTargets
from ...experiment import Experiment
from ...measures import Answers
from ...training.fitted import Model, Score
from ...training.stack import Fit, fit_many
from .cross_validation import CrossValidation, Measure
from .progress import Progress, in_parts, part, unwatched

BLOCK = 2_000  # rows scored between two reports of progress


class Trial(NamedTuple):
    fit: Fit
    validation: Array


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


class ScoredFit(NamedTuple):
    """A fit that diverged has NaN for every score, so that no average can quietly include it."""

    model: Model
    train: RowScores
    validation: RowScores

    @property
    def diverged(self) -> bool:
        return self.model.status == "diverged"


def fit_and_score(trials: Sequence[Trial], on_progress: Progress = unwatched) -> list[ScoredFit]:
    models = fit_many([trial.fit for trial in trials], part(on_progress, 0, 0.95))
    outcomes = []
    for i, report in in_parts(range(len(trials)), part(on_progress, 0.95, 1)):
        model, (fit, validation) = models[i], trials[i]
        scores = [
            score_rows(model, fit.dataset, rows, report_part)
            for rows, report_part in in_parts([fit.rows, validation], report)
        ]
        outcomes.append(ScoredFit(model, *scores))
    return outcomes


def fold_trials(
    cv: CrossValidation, experiment: Experiment, rows: slice = slice(None)
) -> list[Trial]:
    """A trial for each fold, on all its training rows or a stretch of them."""
    settings = cv.as_trained(experiment)
    return [
        Trial(Fit(settings, cv.dataset, fold.train[rows]), fold.validation) for fold in cv.folds
    ]


def rescored(cv: CrossValidation, models: Sequence[Model]) -> list[ScoredFit]:
    """The scores of a model for each fold, trained already."""
    return [
        ScoredFit(model, *(score_rows(model, cv.dataset, rows, unwatched) for rows in fold))
        for model, fold in zip(models, cv.folds, strict=True)
    ]


def in_groups(outcomes: list[ScoredFit], size: int) -> list[list[ScoredFit]]:
    return [outcomes[start : start + size] for start in range(0, len(outcomes), size)]


def score_rows(model: Model, dataset: Dataset, rows: Array, on_progress: Progress) -> RowScores:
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
