"""Why a run failed, found by trying the cures. Only one that was seen to end healthy is offered.

First the same layers are trained soundly, to learn what they can reach. Then cures are tried one
at a time, and then together. A combination is pared down to the changes that it cannot do without.
"""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

import numpy as np

from ...data.dataset import Dataset
from ...data.features import mean_and_scale
from ...experiment import Experiment
from ...training.run import Trainer
from . import cures
from .cures import NewSettings
from .symptoms import FAR, Marks, at_usual_threshold, guessing
from .workbench import CureTrial, Workbench

NEAR = FAR / 2  # a cure must do clearly better than merely to escape the symptom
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
    changes: NewSettings  # all that differs in the trial that gave `marks`
    marks: Marks | None = None
    cure: Experiment | None = None
    sample: int | None = None  # the training rows that the trials used, if not all


def explain(
    experiment: Experiment,
    dataset: Dataset | None = None,
    *,
    planned: int | None = None,
    on_progress: Callable[[float], None] | None = None,
) -> Explanation:
    """For a run with a symptom at its last epoch, which was meant to go on to `planned`."""
    reached = experiment.training.epochs
    whole = at_usual_threshold(experiment).changed(
        training={"epochs": max(planned or 0, reached, 1)}
    )
    bench = Workbench(Trainer(whole, dataset), on_progress)
    sample = len(bench.rows.train) if bench.share < 1 else None
    search = _Search(bench)
    if search.best is None:
        return Explanation("unknown", {}, sample=sample)
    is_hopeless = search.best.is_chance(search.guess)

    if reached < whole.training.epochs and not is_hopeless:
        carried_on = bench.in_full(whole)
        if carried_on and search.is_healthy(carried_on):
            return Explanation("unfinished", {}, carried_on.marks)
    found = search.cure()
    if found is None or (is_hopeless and not search.is_thorough):
        return Explanation("unknown", {}, sample=sample)
    settings = {name: cures.setting(found.experiment, name) for name in cures.SECTIONS}
    changes = cures.differing(bench.base, settings)
    if is_hopeless:
        return Explanation("too_simple", changes, found.marks, sample=sample)
    if found.experiment == whole:  # healthy on the sample, so the sample hides the fault
        return Explanation("unknown", {}, sample=sample)
    cure = found.experiment.changed(scoring={"threshold": experiment.scoring.threshold})
    return Explanation("cured", changes, found.marks, cure, sample)


class _Search:
    def __init__(self, bench: Workbench) -> None:
        self.bench, self.guess = bench, guessing(bench.trainer)
        self.held_out = len(bench.rows.validation) or np.inf
        sound = cures.sound_training(bench.base)
        options = [sound | {"l2": l2} for l2 in cures.PENALTIES]
        *trials, self.with_own_penalty = bench.attempt(
            [*options, sound | {"l1": bench.base.model.l1}]
        )
        best = min(range(len(trials)), key=lambda i: self._rank(trials[i]))
        self.sound, self.best = options[best], trials[best].marks
        epochs = trials[best].experiment.training.epochs
        self.is_thorough = epochs >= sound.get("epochs", 0)

    def is_healthy(self, trial: CureTrial) -> bool:
        marks, best, guess = trial.marks, self.best, self.guess
        if marks is None or best is None or marks.has_gap(guess):
            return False
        if best.is_chance(guess):  # then to match guessing is all that can be asked
            return marks.train_cost < 1.05 * guess.train_cost
        behind = marks.behind(best, guess)
        # The standard was chosen on these held-out rows, which flatters it if they are few.
        luck = best.judged_error / guess.train_error * (2 / self.held_out) ** 0.5
        return not marks.is_chance(guess) and min(behind) <= NEAR and behind[1] <= FAR + luck

    def cure(self) -> CureTrial | None:
        base, network = self.bench.base, self.bench.network
        if self.is_healthy(self.with_own_penalty):
            diverges = self.bench.attempt([{}])[0].marks is None
            singles = cures.single_cures(
                base, network, _is_badly_scaled(self.bench.trainer), diverges
            )
        else:  # sound training fails with this penalty, so the penalty must change
            singles = cures.penalty_cures(base)
        together = cures.combined_cures(base, network, self.sound["l2"])
        stages: list[tuple[Iterable[list[NewSettings]], float]] = [
            ([[{}]], np.inf),  # a fresh start, without the mid-run changes
            (singles, SINGLES_UNTIL),
            (together, COMBINATIONS_UNTIL),
            ([[self.sound]], np.inf),
        ]
        for ideas, until in stages:
            for changes in self._working(ideas, until):
                (trial,) = self.bench.attempt([self._pared(changes)])
                # A stack does not notice an explosion along the way, which stops a real run.
                confirmed = self.bench.in_full(trial.experiment) or trial
                if self.is_healthy(confirmed):
                    return confirmed
        return None

    def _working(self, ideas: Iterable[list[NewSettings]], until: float) -> Iterable[NewSettings]:
        """The best form of each idea that ends healthy."""
        for options in ideas:
            if self.bench.spent > until:
                return
            tried = zip(options, self.bench.attempt(options), strict=True)
            if healthy := [pair for pair in tried if self.is_healthy(pair[1])]:
                yield min(healthy, key=lambda pair: self._rank(pair[1]))[0]

    def _pared(self, changes: NewSettings) -> NewSettings:
        changes = cures.differing(self.bench.base, changes)
        for name in list(changes):
            fewer = {other: value for other, value in changes.items() if other != name}
            if self.bench.spent < 1 and self.is_healthy(self.bench.attempt([fewer])[0]):
                changes = fewer
        return changes

    def _rank(self, trial: CureTrial) -> tuple[bool, float, float]:
        """Lowest is best: by held-out error, among the runs that have no symptom of their own."""
        if (marks := trial.marks) is None:
            return True, np.inf, np.inf
        has_symptom = marks.has_gap(self.guess) or marks.is_chance(self.guess)
        return has_symptom, marks.judged_error, marks.train_cost


def _is_badly_scaled(trainer: Trainer) -> bool:
    mean, scale = mean_and_scale(trainer.x[1:].T.astype(float))
    return bool(np.any((np.abs(mean) > 3 * scale) | (np.abs(np.log10(scale)) > 0.7)))
