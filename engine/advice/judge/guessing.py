"""Guessing: answering without the inputs. A model that does no better has learnt nothing."""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from ...arrays import Array
from ...data.dataset import Dataset
from ...measures import loss, positive_class
from .cross_validation import CrossValidation
from .estimates import Estimate, estimate
from .scores import RowScores, class_counts, score_answers, score_predictions, target_columns

GuessKind = Literal["mean", "commonest", "positive", "last"]


class Guess(NamedTuple):
    kind: GuessKind
    level: Estimate  # on the held-out rows, by the measure in use
    cost: Estimate


def guessing(cv: CrossValidation) -> Guess:
    """One answer for every row. In a series, the last value is repeated if that does better."""
    data = cv.dataset

    def guess(kind: GuessKind, folds: list[RowScores]) -> Guess:
        return Guess(kind, estimate(data, folds, cv.measure), estimate(data, folds, "cost"))

    is_f1 = cv.measure == "f1" and len(data.classes) == 2
    kind: GuessKind = "positive" if is_f1 else "commonest" if data.is_classification else "mean"
    guesses = [guess(kind, [one_answer(cv, *fold) for fold in cv.folds])]
    if data.times is not None:
        last = _last_values(data)
        folds = [score_predictions(cv, rows, last[rows], cv.rows) for _, rows in cv.folds]
        guesses.append(guess("last", folds))
    return min(guesses, key=lambda one: one.level.value)


def one_answer(cv: CrossValidation, train: Array, rows: Array) -> RowScores:
    """Score one answer on `rows`: the training mean, or the class that does best alone."""
    data, known = cv.dataset, target_columns(cv.dataset, train)
    mean = known.mean(axis=0).clip(known.min(), known.max())  # exact, if y is constant
    scores = score_predictions(cv, rows, np.broadcast_to(mean, (len(rows), len(mean))), train)
    if cv.measure == "cost":
        return scores
    always = class_counts(data, cv.rows)[:, None] * np.eye(len(mean))[:, None, :]
    answer = loss(cv.measure, always, positive_class(data)).argmin()
    return score_answers(data, rows, np.full(len(rows), answer), scores.cost)


def _last_values(data: Dataset) -> Array:
    """Each row's previous target. The first row of a series gets the mean of all the series."""
    Y = pd.DataFrame(target_columns(data, np.arange(len(data))))
    overall = Y.groupby(data.times).mean().shift().bfill().loc[data.times].to_numpy()
    if data.groups is None:
        return overall
    keys = [data.groups, data.times]
    own = Y.groupby(keys).mean().groupby(level=0).shift().loc[pd.MultiIndex.from_arrays(keys)]
    return np.where(own.isna(), overall, own)
