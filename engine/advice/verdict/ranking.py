"""Try each remedy on the same folds, and measure what it does to the cross-validation error."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ...errors import InputError
from ...experiment import Experiment
from ..judge import rules
from ..judge.cross_validation import CrossValidation
from ..judge.estimates import Estimate
from ..judge.progress import Progress, unwatched
from ..judge.trials import Trial, fit_folds, ranked, run_trials, scored
from . import more_data
from .evidence import Evidence
from .remedies import REMEDIES, Obstacle, fewer_features, options_for

Effect = Literal["helps", "no_clear_change", "hurts", "estimate", "stable", "diverged", "not_tried"]


@dataclass(frozen=True, eq=False)
class Attempt:
    remedy: str
    finding: Effect
    experiment: Experiment | None = None  # what Apply sets; None if there is nothing to set
    error: float = np.nan
    change: float = np.nan  # in cross-validation error, so below 0 is better
    low: float = np.nan
    high: float = np.nan
    chance: float = np.nan  # the share of resamples in which it is a gain
    beats_guessing: bool = False
    train: Estimate | None = None
    options: int = 0  # how many strengths were tried; this is the best of them
    obstacle: Obstacle | None = None
    prospect: more_data.Prospect | None = None  # of more data only

    @property
    def cuts(self) -> bool:
        """Whether the error fell by enough to matter."""
        return rules.cuts(self.error, self.error - self.change)

    @property
    def drops_class_weights(self) -> bool:
        """Class weights that are already on are tried off, which is not the textbook's remedy."""
        weights = self.experiment and self.experiment.model.class_weights
        return self.remedy == "class_weights" and weights == "equal"


def try_remedy(
    cv: CrossValidation, evidence: Evidence, name: str, on_progress: Progress = unwatched
) -> Attempt:
    options = options_for(name, cv, evidence)
    if isinstance(options, str):
        return Attempt(name, "not_tried", obstacle=options)
    if name == "more_data":
        return _try_more_data(cv, evidence, options, on_progress)
    try:
        if options[0].features.columns not in (None, cv.experiment.features.columns):
            trials = [_with_fewer_columns(cv.of(options[0]), cv, on_progress)]
        else:
            trials = run_trials([cv.of(option) for option in options], on_progress)
    except InputError as refusal:
        obstacle: Obstacle = "overflow" if refusal.code == "overflow" else "past_limit"
        return Attempt(name, "not_tried", obstacle=obstacle)
    if not (trials := ranked(trials)):
        return Attempt(name, "diverged")
    if REMEDIES[name].cures == "optimiser":  # a worse-trained model can score better by accident
        cost = evidence.trial.by_fold["train", "cost"].mean()
        trials = [one for one in trials if not one.by_fold["train", "cost"].mean() >= cost]
        if not trials:
            return Attempt(name, "not_tried", obstacle="trains_no_better")
    best, now = trials[0], evidence.validation
    error = best.validation
    attempt = Attempt(name, "stable", best.experiment, error.value, options=len(options))
    if evidence.trial.diverged:
        return attempt
    low, high = _interval(cv, evidence.trial, best)
    tiny = rules.rounding(cv)
    return replace(
        attempt,
        finding="helps" if high < -tiny else "hurts" if low > tiny else "no_clear_change",
        change=error.value - now.value,
        low=low,
        high=high,
        chance=error.chance_below(now),
        beats_guessing=rules.beats(error, evidence.baseline.guess.level),
        train=best.train,
    )


def _with_fewer_columns(new: CrossValidation, cv: CrossValidation, on_progress: Progress) -> Trial:
    """Each fold picks its own columns. Picking on all rows would peek at the held-out ones."""
    plans = [
        replace(cv.of(choice), folds=[fold])
        for fold in cv.folds
        for choice in fewer_features(cv, fold.train)
        if isinstance(choice, Experiment)
    ]
    return scored(new, [model for (model,) in fit_folds(plans, on_progress)])


def _interval(cv: CrossValidation, before: Trial, after: Trial) -> tuple[float, float]:
    """The interval of the change. It spans the middle folds too, to allow for lucky fits.

    A third of the resamples leave out any one row, even one with a huge error. So the bar is never
    wider than the two errors' own intervals allow.
    """
    now, new = before.validation, after.validation
    key = "validation", cv.measure
    middle = np.quantile(after.by_fold[key] - before.by_fold[key], [0.25, 0.75])
    low, high = new.change_from(now, rules.CERTAIN)
    if max(-low, high) < 1e-12 and cv.measure != "cost":  # no answer changed, but some might
        high = now._replace(value=0).interval(rules.CERTAIN)[1]
        low = -high
    (now_low, now_high), (new_low, new_high) = (one.interval(rules.CERTAIN) for one in (now, new))
    return (
        max(min(low, float(middle[0])), new_low - now_high, -now.value),
        min(max(high, float(middle[1])), new_high - now_low),
    )


def _try_more_data(
    cv: CrossValidation, evidence: Evidence, options: list[Experiment], on_progress: Progress
) -> Attempt:
    """Judged as the learning curve judges it, so it has a prospect in place of an interval."""
    doubling = more_data.double(cv, on_progress)
    if np.isnan(error := doubling[cv.measure]):
        return Attempt("more_data", "diverged")
    prospect = more_data.prospect_of(cv, evidence, doubling)
    finding: Effect = "helps" if prospect in more_data.WILL_HELP else "no_clear_change"
    return Attempt(
        "more_data",
        finding if cv.dataset.toy else "estimate",
        cv.as_trained(options[0]) if options[0] != cv.experiment else None,
        error,
        error - evidence.validation.value,
        prospect=prospect,
    )
