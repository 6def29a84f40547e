"""Guessing: one answer for every row. A model that does no better has learnt nothing."""

import numpy as np

from ...arrays import Array
from ...measures import Answers, positive_class
from .baseline import Baseline
from .cross_validation import CrossValidation, Fold
from .resampling import Estimate, estimate
from .trials import RowScores

# The share of resamples that must agree. The best of twenty models has twenty chances of luck,
# unless they are judged by the squared error, where a useless model all but always loses.
SURE_OF_ONE, SURE_OF_THE_BEST = 0.975, 0.998
# A few dozen rows cannot reach that certainty, however plain the pattern.
PLAINLY_BETTER = 0.6  # of guessing's error


def guessing(cv: CrossValidation) -> Estimate:
    """The held-out score of the mean, or of the class that does best as the only answer."""
    return estimate([_scores(cv, fold) for fold in cv.folds], cv.measure)


def beats(level: Estimate, guess: Estimate, sure: float = SURE_OF_ONE) -> bool:
    return level.chance_below(guess) >= sure


def has_signal(baseline: Baseline, validation: Estimate, guess: Estimate) -> bool:
    """Whether anything beats guessing: the model, the reference models, or a known floor."""
    if baseline.source == "given":  # no reference model was tried, so nothing can be ruled out
        return True
    if baseline.source == "floor":
        return beats(validation, guess) or baseline.level.value < 0.95 * guess.value
    return any(beats(level, guess, _needed(level, guess)) for level in (baseline.level, validation))


def _needed(level: Estimate, guess: Estimate) -> float:
    may_be_luck = guess.rows and level.value > PLAINLY_BETTER * guess.value
    return SURE_OF_THE_BEST if may_be_luck else SURE_OF_ONE


def _scores(cv: CrossValidation, fold: Fold) -> RowScores:
    data, rows = cv.dataset, fold.validation
    if not data.is_classification:
        known = data.y[fold.train]
        squared = (data.y[rows] - known.mean().clip(known.min(), known.max())) ** 2
        return RowScores(rows, squared / 2, squared)
    answer = np.bincount(data.class_index[cv.rows]).argmax()
    if cv.measure == "f1" and len(data.classes) == 2:  # never answering it would give an F1 of 0
        answer = np.intp(positive_class(data))
    wrong: Array = (data.class_index[rows] != answer).astype(float)
    return RowScores(rows, wrong, wrong, Answers.of(data, rows, np.full(len(rows), answer)))
