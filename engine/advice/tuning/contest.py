"""Cross-validating candidates, for as long as a fixed amount of work lasts.

Work is counted, not timed, so a search gives the same answer on any computer.
"""

from collections.abc import Sequence
from math import isfinite
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...experiment import Experiment
from ...training.setup import network_for
from ..judge import work
from ..judge.cross_validation import CrossValidation
from ..judge.parameters import is_allowed
from ..judge.progress import Progress
from ..judge.resampling import Estimate, estimate
from ..judge.trials import fit_and_score, fold_trials, in_groups

BUDGET = 8e10  # multiplications, as `training/multiplications.py` counts them
USUAL_LBFGS_STEPS = 100  # a convex cost converges before its last epoch
PER_FEATURE_VALUE = 200  # building and scaling it


class Contender(NamedTuple):
    experiment: Experiment
    weights: int
    train_error: float
    error: Estimate  # on the held-out rows, by the measure in use
    cost: float  # J on the held-out rows

    @property
    def kind(self) -> str:
        if self.experiment.model.hidden:
            return "network"
        return "linear" if self.experiment.features.degree == 1 else "polynomial"


class Contest:
    def __init__(self, cv: CrossValidation) -> None:
        self.cv = cv
        self.measure = cv.measure
        self.tried: list[Contender] = []
        self.skipped = 0  # because the budget had run out
        self.spent = 0.0

    def enter(
        self, candidates: Sequence[Experiment], on_progress: Progress, up_to: float = 1
    ) -> list[Contender]:
        """Try those that keep the total within the share `up_to` of the budget."""
        cv = self.cv
        taken = [one for one in candidates if self._take(one, up_to * BUDGET)]
        trials = [trial for one in taken for trial in fold_trials(cv, one)]
        try:
            outcomes = in_groups(fit_and_score(trials, on_progress), len(cv.folds))
        except InputError as error:
            if error.code == "overflow" and self.tried:  # a high power of a huge input
                return []
            raise
        new = []
        for experiment, folds in zip(taken, outcomes, strict=True):
            held_out = [fold.validation for fold in folds]
            contender = Contender(
                experiment,
                len(folds[0].model.theta),
                float(np.mean([fold.train.mean(self.measure) for fold in folds])),
                estimate(held_out, self.measure),
                float(np.mean([fold.mean("cost") for fold in held_out])),
            )
            if isfinite(contender.cost):  # or else it diverged
                new.append(contender)
        self.tried += new
        return new

    def _take(self, experiment: Experiment, limit: float) -> bool:
        """The very first is taken whatever it needs."""
        if not is_allowed(experiment, self.cv.dataset):
            return False
        needed = work_of(self.cv, experiment)
        if self.spent and self.spent + needed > limit:
            self.skipped += 1
            return False
        self.spent += needed
        return True


def work_of(cv: CrossValidation, experiment: Experiment) -> float:
    network, training, rows = (
        network_for(experiment, cv.dataset),
        experiment.training,
        cv.train_size,
    )
    features = network.sizes[0]
    if training.optimizer == "normal_equation":
        fitting = 10 * rows * features**2
    else:
        steps = USUAL_LBFGS_STEPS if training.optimizer == "lbfgs" else training.epochs
        fitting = steps * work.per_epoch(network, training, rows)
    return len(cv.folds) * (fitting + PER_FEATURE_VALUE * rows * features)
