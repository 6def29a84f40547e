"""Try each remedy on the same folds, and measure what it does to the cross-validation error."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ...arrays import Array
from ...data.targets import ClassTargets
from ...errors import InputError
from ...experiment import Experiment
from ...training.fitted import Model
from ...training.setup import cut_for
from ..judge.cross_validation import CrossValidation
from ..judge.guessing import beats
from ..judge.intervals import error_interval
from ..judge.progress import Progress, in_parts, unwatched
from ..judge.resampling import Estimate, estimate
from ..judge.trials import ScoredFit, Trial, fit_and_score, fold_trials, in_groups, rescored
from . import more_data
from .diagnosis import Diagnosis
from .remedies import (
    AILMENTS,
    REMEDIES,
    Obstacle,
    fewer_features,
    is_pointless,
    is_relevant,
    options_for,
)

Effect = Literal["helps", "no_clear_change", "hurts", "estimate", "stable", "diverged", "not_tried"]

# About a dozen changes are tried at once, so at 95% a lucky one would often pass for a gain.
CONFIDENCE = 0.99


@dataclass(frozen=True)
class Attempt:
    remedy: str
    expected: bool  # whether the textbook prescribes it for this verdict
    finding: Effect
    experiment: Experiment | None = None  # what Apply sets; None if there is nothing to set
    error: float = np.nan
    change: float = np.nan  # in cross-validation error, so below 0 is better
    low: float = np.nan
    high: float = np.nan
    chance: float = np.nan  # the share of resamples in which it is a gain
    beats_guessing: bool = False
    options: int = 0  # how many strengths were tried; this is the best of them
    obstacle: Obstacle | None = None
    prospect: more_data.Prospect | None = None  # of more data only

    @property
    def drops_class_weights(self) -> bool:
        """Class weights that are already on are tried off, which is not the textbook's remedy."""
        weights = self.experiment and self.experiment.model.class_weights
        return self.remedy == "class_weights" and weights == "equal"


def best_attempt(attempts: list[Attempt]) -> Attempt | None:
    """The highest in the ranking that really helped, and can be applied."""
    return next((a for a in attempts if a.finding in ("helps", "stable") and a.experiment), None)


def best_bet(diagnosis: Diagnosis, attempts: list[Attempt]) -> Attempt | None:
    """The likeliest gain. One that does not beat guessing counts only for a model that is worse."""
    worse = diagnosis.validation.value > diagnosis.guessing
    bets = [a for a in attempts if a.experiment and a.change < 0 and (a.beats_guessing or worse)]
    bets = [bet for bet in bets if bet.chance > 0.5]
    return max(bets, key=lambda bet: (bet.beats_guessing, bet.chance), default=None)


def recommended(diagnosis: Diagnosis, attempts: list[Attempt]) -> Attempt | None:
    """A clear gain, or else the best bet."""
    if diagnosis.wild_targets:
        return None
    return best_attempt(attempts) or best_bet(diagnosis, attempts)


def try_remedies(
    cv: CrossValidation, diagnosis: Diagnosis, on_progress: Progress = unwatched
) -> list[Attempt]:
    names = remedies_for(cv, diagnosis)
    return ranked(
        [try_remedy(cv, diagnosis, name, report) for name, report in in_parts(names, on_progress)]
    )


def remedies_for(cv: CrossValidation, diagnosis: Diagnosis) -> list[str]:
    """The optimiser's own are tried only when there is any sign that it is at fault."""
    suspect = diagnosis.diverged_fits or diagnosis.support.get("not_converged", 0) > 0.1
    names = [name for name, remedy in REMEDIES.items() if suspect or remedy.cures != "optimiser"]
    return [name for name in names if is_relevant(name, cv)]


def ranked(attempts: list[Attempt]) -> list[Attempt]:
    """Lowest error first, then those that diverged, then those not tried."""
    return sorted(
        attempts, key=lambda a: (a.finding == "not_tried", np.nan_to_num(a.error, nan=np.inf))
    )


def try_remedy(
    cv: CrossValidation, diagnosis: Diagnosis, name: str, on_progress: Progress
) -> Attempt:
    cures = REMEDIES[name].cures
    ailments = AILMENTS[next(iter(diagnosis.support))]
    if diagnosis.wild_targets:
        ailments = ()
    if ailments and cv.slights_the_rare and not diagnosis.diverged_fits:
        ailments += ("skew",)
    untried = Attempt(name, cures in ailments, "not_tried")
    if diagnosis.diverged_fits and cures != "optimiser":
        return replace(untried, obstacle="optimiser_first")
    if is_pointless(cv, diagnosis, name):
        return replace(untried, obstacle="fits_by_heart")
    if name == "more_data":
        return _try_more_data(cv, diagnosis, untried, on_progress)
    try:
        options = options_for(name, cv)
        if isinstance(options, str):
            return replace(untried, obstacle=options)
        if name == "other_threshold":
            results = [_at_threshold(cv.of(option), diagnosis.models) for option in options]
        else:
            trials = [trial for option in options for trial in _trials(cv, name, option)]
            results = in_groups(fit_and_score(trials, on_progress), len(cv.folds))
    except InputError as error:
        return replace(untried, obstacle="overflow" if error.code == "overflow" else "past_limit")
    tried = [
        _compare(cv, diagnosis, replace(untried, experiment=cv.as_trained(option)), outcomes)
        for option, outcomes in zip(options, results, strict=True)
    ]
    return replace(ranked(tried)[0], options=len(options))


def _trials(cv: CrossValidation, name: str, option: Experiment) -> list[Trial]:
    if name == "fewer_features" and option.features.columns != cv.experiment.features.columns:
        # Each fold picks its own columns. Picking on all rows would peek at the held-out ones.
        return [
            fold_trials(replace(cv, folds=[fold]), choice)[0]
            for fold in cv.folds
            for choice in fewer_features(cv, fold.train)
            if isinstance(choice, Experiment)
        ]
    return fold_trials(cv, option)


def _at_threshold(cv: CrossValidation, models: list[Model]) -> list[ScoredFit]:
    """A threshold changes no weight, so nothing is trained."""
    cut, targets = cut_for(cv.experiment, cv.dataset), models[0].targets
    assert isinstance(targets, ClassTargets)
    return rescored(cv, [replace(model, targets=replace(targets, cut=cut)) for model in models])


def _compare(
    cv: CrossValidation, diagnosis: Diagnosis, attempt: Attempt, outcomes: list[ScoredFit]
) -> Attempt:
    error = estimate([outcome.validation for outcome in outcomes], cv.measure)
    if np.isnan(error.value):
        return replace(attempt, finding="diverged", experiment=None)
    if diagnosis.diverged_fits:
        return replace(attempt, finding="stable", error=error.value)
    change = error.value - diagnosis.validation.value
    by_fold = np.array([outcome.validation.mean(cv.measure) for outcome in outcomes])
    low, high = _interval(cv, diagnosis, error, by_fold)
    finding: Effect = "helps" if high < 0 else "hurts" if low > 0 else "no_clear_change"
    attempt = replace(
        attempt, finding=finding, error=error.value, change=change, low=low, high=high
    )
    chance = error.chance_below(diagnosis.validation)
    return replace(attempt, chance=chance, beats_guessing=beats(error, diagnosis.guess))


def _interval(
    cv: CrossValidation, diagnosis: Diagnosis, error: Estimate, by_fold: Array
) -> tuple[float, float]:
    """Resampling rows misses the luck of training, so the bar also spans the middle folds.

    A gain that comes from one or two lucky fits is then not claimed. But where one cost is far
    above all that the other could be, and the other surely beats guessing, only its doubt is left.
    """
    now = diagnosis.validation

    def dwarfs(wild: Estimate, tame: Estimate) -> bool:
        most = tame.interval(CONFIDENCE)[1]
        return most < diagnosis.guessing and wild.is_far_above(most + diagnosis.tolerance)

    if dwarfs(now, error):
        return error.minus(Estimate.exactly(now.value)).interval(CONFIDENCE)
    if dwarfs(error, now):
        return Estimate.exactly(error.value).minus(now).interval(CONFIDENCE)
    low, high = error.minus(now).interval(CONFIDENCE)
    if max(-low, high) < 1e-12 and now.rows:  # no answer changed, yet some might on other rows
        high = error_interval(0, now.rows, CONFIDENCE)[1]
        low = -min(high, now.value)
    fold_low, fold_high = np.quantile(by_fold - diagnosis.fold_errors, [0.25, 0.75])
    lowest = max(min(low, float(fold_low)), -now.value)  # an error cannot fall below 0
    return lowest, max(high, float(fold_high))


def _try_more_data(
    cv: CrossValidation, diagnosis: Diagnosis, attempt: Attempt, on_progress: Progress
) -> Attempt:
    """Judged as the learning curve judges it, so it has a prospect in place of an interval."""
    if cv.train_size < more_data.FEWEST_ROWS:
        return replace(attempt, obstacle="too_few_rows")
    doubling, now = more_data.double(cv, diagnosis.models, on_progress), diagnosis.validation.value
    if np.isnan(error := doubling.of(cv.measure)):
        return replace(attempt, finding="diverged")
    train, validation = diagnosis.train.value, diagnosis.validation
    prospect = more_data.outlook(cv, diagnosis.baseline, train, validation, doubling).prospect
    attempt = replace(attempt, error=error, change=error - now, prospect=prospect)
    if cv.dataset.toy is None:
        return replace(attempt, finding="estimate")
    options = options_for("more_data", cv)
    return replace(
        attempt,
        finding="helps" if prospect in more_data.WILL_HELP else "no_clear_change",
        experiment=None if isinstance(options, str) else cv.as_trained(options[0]),
    )
