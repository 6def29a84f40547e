"""What a search hands back: its choice, and all that it tried."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from ..data.splits import split_rows
from ..diagnostics.cross_validation import CrossValidation
from ..experiment import Experiment
from ..measures import ClassMeasure, guessing_loss, positive_class
from .choice import choose, is_near_tie, lowest, standard_error
from .contest import Contest


@dataclass(frozen=True, eq=False)
class Tuning:
    """`tried` has a row for each model, in the order tried. docs/tuning.md lists its columns."""

    experiment: Experiment
    measure: ClassMeasure | Literal["cost"]
    tried: pd.DataFrame = field(repr=False)
    guessing: float  # the measure of one answer for every row
    beats_guessing: bool  # by more than two standard errors of the chosen model's own score
    folds: int
    rows: int  # in the folds
    rows_left_out: int  # of a large table, besides its test rows
    skipped: int  # models for which the budget had run out


def summarize_search(contest: Contest) -> Tuning:
    cv, contenders = contest.cv, contest.tried
    chosen, best = choose(contenders), lowest(contenders)
    tried = pd.DataFrame(
        {
            "kind": one.kind,
            "degree": one.experiment.features.degree,
            "hidden": one.experiment.model.hidden,
            "l2": one.experiment.model.l2,
            "epochs": one.experiment.training.epochs,
            "class_weights": one.experiment.model.class_weights,
            "threshold": one.experiment.scoring.threshold,
            "weights": one.weights,
            "train": one.train_error,
            "validation": one.error.value,
            "standard_error": standard_error(one, best),
            "lowest": one is best,
            "near_tie": is_near_tie(one, best),
            "chosen": one is chosen,
            "experiment": one.experiment,
        }
        for one in contenders
    )
    guessing = _guessing(cv, contest.measure)
    train, validation, _ = split_rows(cv.dataset, cv.experiment.split)
    return Tuning(
        chosen.experiment,
        contest.measure,
        tried,
        guessing,
        beats_guessing=bool(chosen.error.value + 2 * chosen.error.resamples.std() < guessing),
        folds=len(cv.folds),
        rows=len(cv.rows),
        rows_left_out=len(train) + len(validation) - len(cv.rows),
        skipped=contest.skipped,
    )


def _guessing(cv: CrossValidation, measure: ClassMeasure | Literal["cost"]) -> float:
    data = cv.dataset
    held_out = np.concatenate([fold.validation for fold in cv.folds])
    if measure == "cost":
        return float(data.y[held_out].var() / 2)
    counts = np.bincount(data.class_index[held_out], minlength=len(data.classes))
    return guessing_loss(measure, counts, positive_class(data))
