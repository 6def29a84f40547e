"""Why a run failed, found by trying the cures. Only one that was seen to end healthy is offered.

First the same layers are trained soundly, to learn what they can reach. Then cures are tried one
at a time, and then together. A combination is pared down to the changes that it cannot do without.
"""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from ...data.dataset import Dataset
from ...data.features import mean_and_scale
from ...experiment import Experiment
from ...training.run import Trainer, train
from ..judge import rules, work
from ..judge.cross_validation import one_fold
from ..judge.progress import Progress, unwatched
from ..judge.trials import Trial, scored
from . import cures
from .cures import NewSettings
from .symptoms import guessed_on_training, sample_of

# In seconds, as `judge/work.py` counts them. A longer trial is cut short, and so is its cure.
TRIAL_BUDGET, TOTAL_BUDGET = 1.5, 10
SMALLEST_SAMPLE = 200
# The share of the work after which each stage gives way to the next.
SINGLES_UNTIL, COMBINATIONS_UNTIL = 0.55, 0.75


class Explanation(NamedTuple):
    """
    "cured": `cure` ends healthy. With no `changes`, it only drops the mid-run ones.
    "unfinished": the run ends healthy if it is left to go on.
    "too_simple": even well trained, these layers do little better than guessing.
    "unknown": nothing that was tried ended healthy.
    """

    code: Literal["cured", "unfinished", "too_simple", "unknown"]
    changes: NewSettings  # all that differs in the trial that gave `error`
    error: float = np.nan  # held out, by the measure in use
    cure: Experiment | None = None
    sample: int | None = None  # the training rows that the trials used, if not all


def explain(
    experiment: Experiment,
    dataset: Dataset | None = None,
    *,
    planned: int | None = None,
    on_progress: Progress = unwatched,
) -> Explanation:
    """Find the cause and a cure for a failed run, which was meant to reach epoch `planned`."""
    reached = experiment.training.epochs
    whole = experiment.changed(training={"epochs": max(planned or 0, reached, 1)})
    search = _CureSearch(Trainer(whole, dataset), on_progress)
    unknown = Explanation("unknown", {}, sample=search.sample)
    if search.best is None:
        return unknown
    is_hopeless = search.is_chance(search.best) and search.guessed_cost > 0

    if reached < whole.training.epochs and not is_hopeless:
        carried_on = search.in_full(whole)
        if carried_on and search.is_healthy(carried_on):
            return Explanation("unfinished", {}, carried_on.validation.value)
    found = search.cure()
    if found is None or (is_hopeless and not search.is_thorough):
        return unknown
    cure, error = found[0], found[1].validation.value
    changes = cures.differing(
        search.base, {name: cures.setting(cure, name) for name in cures.SECTIONS}
    )
    if is_hopeless:
        return Explanation("too_simple", changes, error, sample=search.sample)
    if cure == whole:  # healthy on the sample, so the sample hides the fault
        return unknown
    return Explanation("cured", changes, error, cure, search.sample)


class _CureSearch:
    def __init__(self, trainer: Trainer, on_progress: Progress) -> None:
        self.trainer, self._on_progress = trainer, on_progress
        self.base = base = trainer.experiment.changed(training={"earlier": (), "edits": ()})
        sound = cures.sound_training(base)
        # Big data is sampled, so that a trial has time for enough epochs.
        rows = work.rows_within(TRIAL_BUDGET / 2, cures.with_changes(base, sound), trainer.dataset)
        whole = one_fold(base, trainer.dataset, *trainer.split[:2])
        self.cv = sample_of(whole, max(rows, SMALLEST_SAMPLE))
        self.share = self.cv.train_size / whole.train_size
        self.sample = self.cv.train_size if self.share < 1 else None
        self.search = work.Search(self.cv, TOTAL_BUDGET)
        self.guessed_cost, self.guessed = guessed_on_training(self.cv)

        tried = self.attempt([sound | {"l2": l2} for l2 in cures.PENALTIES])
        tried.sort(key=lambda one: self.is_chance(one[1]))
        self.sound = tried[0][0] if tried else sound
        self.best = tried[0][1] if tried else None
        self.is_thorough = self._affordable(sound).training.epochs >= sound.get("epochs", 0)

    def is_chance(self, trial: Trial) -> bool:
        return rules.is_chance(trial.by_fold["train", "cost"][0], self.guessed_cost)

    def is_healthy(self, trial: Trial) -> bool:
        if self.best is None or trial.diverged:
            return False
        if self.is_chance(self.best):  # then to match guessing is all that can be asked
            cost = trial.by_fold["train", "cost"][0]  # with a constant y, not to diverge is enough
            return bool(cost < (1 + rules.FAR / 2) * (self.guessed_cost or np.inf))
        # A cure must do clearly better than merely to escape the symptom. But the standard was
        # chosen on these held-out rows, which flatters it if they are few.
        behind, standard = rules.behind(trial, self.best, self.guessed), self.best.validation
        luck = standard.value / self.guessed * (2 / standard.rows) ** 0.5
        is_near = min(behind) <= rules.FAR / 2 and behind[1] <= rules.FAR + luck
        return is_near and not self.is_chance(trial)

    def cure(self) -> tuple[Experiment, Trial] | None:
        base, network = self.base, self.trainer.model.network
        if self._healthy([cures.sound_training(base) | {"l1": base.model.l1}]) is not None:
            diverges = not self.attempt([{}])
            singles = cures.single_cures(base, network, _is_badly_scaled(self.trainer), diverges)
        else:  # sound training fails with this penalty, so the penalty must change
            singles = cures.penalty_cures(base)
        stages: list[tuple[Iterable[list[NewSettings]], float]] = [
            ([[{}]], np.inf),  # a fresh start, without the mid-run changes
            (singles, SINGLES_UNTIL),
            (cures.combined_cures(base, network, self.sound["l2"]), COMBINATIONS_UNTIL),
            ([[self.sound]], np.inf),
        ]
        for ideas, until in stages:
            for options in ideas:
                if self.search.spent > until:
                    break
                if (changes := self._healthy(options)) is None:
                    continue
                cure = self._affordable(changes := self._pared(changes))
                # A stack does not notice an explosion along the way, which stops a real run.
                trial = self.in_full(cure) or self.attempt([changes])[0][1]
                if self.is_healthy(trial):
                    return cure, trial
        return None

    def attempt(self, options: Sequence[NewSettings]) -> list[tuple[NewSettings, Trial]]:
        """Try each option and rank them. On a sample, λ shrinks with m so that λ/m is kept."""
        changes_of = {}
        for changes in options:
            one = self._affordable(changes)
            penalties = {"l2": one.model.l2 * self.share, "l1": one.model.l1 * self.share}
            changes_of[one.changed(model=penalties)] = changes
        trials = self.search.attempt(list(changes_of), self._report, up_to=np.inf)
        return [(changes_of[trial.experiment], trial) for trial in trials]

    def in_full(self, experiment: Experiment) -> Trial | None:
        """Train it exactly as the playground will. None if that is too much work."""
        if self.sample or self._seconds(experiment) > TRIAL_BUDGET:
            return None
        return scored(self.cv, [train(experiment, self.cv.dataset, on_progress=self._report)])

    def _healthy(self, options: list[NewSettings]) -> NewSettings | None:
        """The best form of an idea that ends healthy."""
        return next((form for form, trial in self.attempt(options) if self.is_healthy(trial)), None)

    def _pared(self, changes: NewSettings) -> NewSettings:
        changes = cures.differing(self.base, changes)
        for name in list(changes):
            fewer = {other: value for other, value in changes.items() if other != name}
            if self.search.spent < 1 and self._healthy([fewer]) is not None:
                changes = fewer
        return changes

    def _affordable(self, changes: NewSettings) -> Experiment:
        experiment = cures.with_changes(self.base, changes)
        seconds, training = self._seconds(experiment), experiment.training
        if seconds <= TRIAL_BUDGET or training.optimizer == "normal_equation":
            return experiment
        epochs = training.epochs * TRIAL_BUDGET / seconds
        tens = 10 ** max(int(np.log10(epochs)), 0)
        return experiment.changed(training={"epochs": max(int(epochs // tens * tens), 1)})

    def _seconds(self, experiment: Experiment) -> float:
        return work.seconds(experiment, self.cv.dataset, self.cv.train_size)

    def _report(self, _share_of_step: float) -> None:
        """Most searches end early, so the bar moves fastest at first."""
        self._on_progress(min(self.search.spent, 1) ** 0.5)


def _is_badly_scaled(trainer: Trainer) -> bool:
    mean, scale = mean_and_scale(trainer.x[1:].T.astype(float))
    return bool(np.any((np.abs(mean) > 3 * scale) | (np.abs(np.log10(scale)) > 0.7)))
