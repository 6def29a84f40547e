"""Where cures are tried: real training runs, within a fixed amount of work."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...experiment import Experiment
from ...training.fitted import Model
from ...training.run import Trainer, train
from ...training.stack import Fit, fit_many
from ..judge import work
from .cures import SOUND_EPOCHS, NewSettings, differing, with_changes
from .symptoms import Marks, sample_of

TRIAL_BUDGET = 4e9  # a longer run is cut short, and then so is the cure that is offered
TOTAL_BUDGET = 3e10
FEWEST_ROWS = 200


class CureTrial(NamedTuple):
    experiment: Experiment
    marks: Marks | None  # None if it diverged


class Workbench:
    def __init__(self, trainer: Trainer, on_progress: Callable[[float], None] | None) -> None:
        self.trainer, self.network = trainer, trainer.model.network
        self.base = trainer.experiment.changed(training={"earlier": (), "edits": ()})
        # Big data is sampled, so that a trial has time for enough epochs.
        affordable = int(TRIAL_BUDGET / SOUND_EPOCHS / work.per_row(self.network))
        self.rows = sample_of(trainer, max(affordable, FEWEST_ROWS))
        self.share = len(self.rows.train) / len(trainer.split.train)
        self.spent = 0.0  # as a share of TOTAL_BUDGET
        self._tried: dict[Experiment, Marks | None] = {}
        self._on_progress = on_progress

    def attempt(self, cures: Sequence[NewSettings]) -> list[CureTrial]:
        """Train the experiment afresh with each of `cures`, in a stack where they allow it."""
        experiments = [self._affordable(differing(self.base, changes)) for changes in cures]
        new = [experiment for experiment in experiments if experiment not in self._tried]
        try:
            models = fit_many([self._fit(experiment) for experiment in new], self._charge(new))
            self._tried |= zip(new, map(self._marks, models), strict=True)
        except InputError:  # unscaled features can overflow
            self._tried |= dict.fromkeys(new)
        return [CureTrial(experiment, self._tried[experiment]) for experiment in experiments]

    def in_full(self, experiment: Experiment) -> CureTrial | None:
        """Exactly as the playground will run it, or None if that is too much work."""
        if self.share < 1 or self._multiplications(experiment) > TRIAL_BUDGET:
            return None
        run = train(experiment, self.trainer.dataset, on_progress=self._charge([experiment]))
        return CureTrial(experiment, self._marks(run))

    def _affordable(self, changes: NewSettings) -> Experiment:
        experiment = with_changes(self.base, changes)
        if self._multiplications(experiment) <= TRIAL_BUDGET:
            return experiment
        epochs = experiment.training.epochs * TRIAL_BUDGET / self._multiplications(experiment)
        tens = 10 ** max(int(np.log10(epochs)), 0)
        return experiment.changed(training={"epochs": max(int(epochs // tens * tens), 1)})

    def _fit(self, experiment: Experiment) -> Fit:
        """On a sample λ shrinks with m, so that λ/m stays what it is on all the rows."""
        l2, l1 = experiment.model.l2 * self.share, experiment.model.l1 * self.share
        sampled = experiment.changed(model={"l2": l2, "l1": l1})
        return Fit(sampled, self.trainer.dataset, self.rows.train)

    def _marks(self, model: Model) -> Marks | None:
        return None if model.status == "diverged" else Marks.of(model, self.trainer, self.rows)

    def _multiplications(self, experiment: Experiment) -> float:
        training = experiment.training
        each = work.per_epoch(self.network, training, len(self.rows.train))
        if training.optimizer == "normal_equation":
            return min(each * self.network.weight_count, TRIAL_BUDGET)
        return each * training.epochs

    def _charge(self, experiments: Sequence[Experiment]) -> Callable[[float], None] | None:
        """Count these runs as spent, and give the callback that reports their progress."""
        before, report = self.spent, self._on_progress
        cost = sum(map(self._multiplications, experiments)) / TOTAL_BUDGET
        self.spent += cost
        # Most searches end early, so the bar moves fastest at first.
        return report and (lambda done: report(min(before + done * cost, 1) ** 0.5))
