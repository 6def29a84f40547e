"""What a search hands back: its choice, and all that it tried."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from ...data.splits import split_rows
from ...experiment import Experiment
from ...on_demand import on_demand
from ..judge.cross_validation import Measure
from ..judge.guessing import Guess, guessing
from ..judge.rules import beats
from ..judge.trials import ranked
from ..judge.work import Search
from .choice import choose, is_near_tie, kind_of, standard_error


@dataclass(frozen=True, eq=False)
class Tuning:
    """`tried` has a row for each model, in the order tried. docs/tuning.md lists its columns."""

    experiment: Experiment
    measure: Measure
    tried: pd.DataFrame = field(repr=False)
    guess: Guess = field(repr=False)
    beats_guessing: bool  # by more than chance, as the verdict judges it
    folds: int
    rows: int  # in the folds
    rows_left_out: int  # of a large table, besides its test rows and copied rows
    skipped: int  # models for which the budget had run out

    @property
    def guessing(self) -> float:
        return self.guess.level.value

    def plot(self) -> Any:
        """A Plotly figure of every model tried, with a star on the one chosen.

        >>> engine.tune(experiment, dataset).plot().layout.xaxis.title.text
        'Cross-validation error (lower is better)'
        """
        return on_demand("figures").of_tuning(self)

    def __repr__(self) -> str:
        (one,) = self.tried[self.tried.chosen].itertuples()
        size = {"polynomial": f" of degree {one.degree}", "network": f" {one.hidden}"}
        return (
            f"Tuning: {one.kind}{size.get(one.kind, '')} with λ = {one.l2:g}, "
            f"of {len(self.tried)} models tried\n"
            f"  cross-validation {self.measure} {one.validation:.4g} "
            f"(lowest {self.tried.validation.min():.4g}, guessing {self.guessing:.4g})"
        )


def summarize_search(search: Search) -> Tuning:
    cv, trials = search.cv, search.tried
    chosen, best = choose(trials), ranked(trials)[0]
    tried = pd.DataFrame(
        {
            "kind": kind_of(one),
            "degree": one.experiment.features.degree,
            "hidden": one.experiment.model.hidden,
            "l2": one.experiment.model.l2,
            "epochs": one.experiment.training.epochs,
            "class_weights": one.experiment.model.class_weights,
            "threshold": one.experiment.scoring.threshold,
            "weights": one.weights,
            "train": one.train.value,
            "validation": one.validation.value,
            "standard_error": standard_error(one, best),
            "lowest": one is best,
            "near_tie": is_near_tie(one, best),
            "chosen": one is chosen,
            "experiment": one.experiment,
        }
        for one in trials
    )
    guess = guessing(cv)
    train, validation, _ = split_rows(cv.dataset, cv.experiment.split)
    return Tuning(
        chosen.experiment,
        cv.measure,
        tried,
        guess,
        beats_guessing=beats(chosen.validation, guess.level),
        folds=len(cv.folds),
        rows=len(cv.rows),
        rows_left_out=len(train) + len(validation) - cv.copies - len(cv.rows),
        skipped=search.skipped,
    )
