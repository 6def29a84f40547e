"""The verdict: is it the data, the optimiser, bias or variance, and how sure is that?"""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

import numpy as np

from ...arrays import Array
from ...data.dataset import Dataset
from ...errors import invalid_setting
from ...experiment import Experiment
from ...on_demand import on_demand
from ...training.fitted import Model
from ..judge.baseline import Baseline, find_baseline
from ..judge.cross_validation import CrossValidation, Measure, plan_cross_validation, to_convergence
from ..judge.guessing import beats, guessing, has_signal
from ..judge.parameters import default_training
from ..judge.progress import Progress, part, unwatched
from ..judge.resampling import Estimate, estimate
from ..judge.rules import GapLimits, gap_limits, large_gaps
from ..judge.trials import ScoredFit, Trial, fit_and_score, fold_trials
from .wild_targets import WildTargets, wild_targets

Verdict = Literal[
    "good_fit", "high_bias", "high_variance", "both", "not_converged", "diverged", "borderline",
    "no_signal",
]  # fmt: skip
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)

EXTRA_STEPS = 100
SURE_ENOUGH = 0.75  # the share of resamples that must agree with a verdict
FEWEST_ROWS = 10  # with fewer, resamples agree only because they have so little to vary
FEW_ROWS = 150


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """Errors are in `measure`. NaN if a fit diverged."""

    verdict: Verdict
    measure: Measure
    baseline: Baseline
    train: Estimate
    validation: Estimate
    retrained: Estimate | None  # the training error after better training, if that was tried
    limits: GapLimits
    support: dict[Verdict, float]  # the share of resamples that gave each verdict, largest first
    diverged_fits: int
    missed_classes: list[object]  # those with no held-out row predicted right
    guess: Estimate  # the error of one answer for every row
    wild_targets: WildTargets | None  # with these, the verdict is "borderline"
    fold_errors: Array = field(repr=False)  # the cross-validation error of each fold
    models: list[Model] = field(repr=False)  # each fold's fit

    @property
    def tolerance(self) -> float:
        return self.limits.bias

    @property
    def guessing(self) -> float:
        return self.guess.value

    @property
    def only_guesses(self) -> bool:
        return not self.diverged_fits and not beats(self.validation, self.guess)

    def plot(self) -> Any:
        """A Plotly figure of the errors behind the verdict.

        >>> engine.diagnose(experiment, dataset).plot().data[0].y
        ('Baseline', 'Training', '5-fold cross-validation')
        """
        return on_demand("figures").of_diagnosis(self)

    def __repr__(self) -> str:
        levels = {
            f"baseline ({self.baseline.source})": self.baseline.level,
            "train": self.train,
            "validation": self.validation,
            "guessing": self.guess,
        }
        lines = [f"  {name:<21} {level!r}" for name, level in levels.items()]
        return "\n".join([f"Diagnosis: {self.verdict}, by {self.measure}", *lines])


def diagnose(
    experiment: Experiment,
    dataset: Dataset | None = None,
    *,
    folds: int = 5,
    converge: bool = False,
    baseline: float | None = None,
    on_progress: Progress | None = None,
) -> Diagnosis:
    """Say whether the model suffers from bias, variance, its optimiser or its data.

    experiment, dataset, folds, converge, on_progress   as in `learning_curve`
    baseline   an error known to be within reach, such as a person's at the same task

    >>> line = experiment.changed(data={"name": "circles"}, model={"hidden": []})
    >>> engine.diagnose(line).verdict
    'high_bias'
    """
    cv = plan_cross_validation(experiment, dataset, folds, converge)
    return diagnose_folds(cv, baseline, on_progress or unwatched)


def diagnose_folds(cv: CrossValidation, given: float | None, on_progress: Progress) -> Diagnosis:
    if given is not None and not 0 <= given < np.inf:
        raise invalid_setting("baseline", given, "finite and not negative")
    trials = fold_trials(cv, cv.experiment)
    outcomes = fit_and_score(trials, part(on_progress, 0, 0.5))
    train = estimate([outcome.train for outcome in outcomes], cv.measure)
    validation = estimate([outcome.validation for outcome in outcomes], cv.measure)
    if given is None:
        found = find_baseline(cv, cv.measure, part(on_progress, 0.5, 0.65))
        baseline = found.or_model(validation)
    else:
        baseline = Baseline(Estimate.exactly(given), "given")
    guess = guessing(cv)
    limits = gap_limits(cv, baseline, guess.value, train.value)

    diverged = sum(outcome.diverged for outcome in outcomes)
    retrained = None
    support: dict[Verdict, float] = {"diverged": 1.0}
    if not diverged:
        if train.minus(baseline.level).interval()[1] > limits.bias:
            retrained = _train_better(cv, trials, outcomes, part(on_progress, 0.65, 1))
        support = _support(baseline, train, validation, retrained or train, limits)
        if not has_signal(baseline, validation, guess):
            support = {"no_signal": 1.0}
    verdict, share = next(iter(support.items()))
    if verdict in ("high_bias", "high_variance"):  # doubt about the other gap is none about this
        share += support.get("both", 0)
    sure = diverged or (share >= SURE_ENOUGH and len(cv.rows) >= FEWEST_ROWS)
    wild = None if diverged else wild_targets(cv, [outcome.validation for outcome in outcomes])
    if verdict == "good_fit":
        sure = (
            sure
            and beats(validation, guess)
            and not _may_hide_a_gap(cv, baseline, validation, limits)
        )
    on_progress(1)
    return Diagnosis(
        verdict=verdict if sure and not wild else "borderline",
        measure=cv.measure,
        baseline=baseline,
        train=train,
        validation=validation,
        retrained=retrained,
        limits=limits,
        support=support,
        diverged_fits=diverged,
        missed_classes=_missed_classes(cv, outcomes),
        guess=guess,
        wild_targets=wild,
        fold_errors=np.array([outcome.validation.mean(cv.measure) for outcome in outcomes]),
        models=[outcome.model for outcome in outcomes],
    )


def diverged_as_set(cv: CrossValidation, on_progress: Progress = unwatched) -> int:
    """How many folds diverge under the experiment's own optimiser, which `converge` replaces."""
    trials = fold_trials(replace(cv, converge=False), cv.experiment)
    return sum(outcome.diverged for outcome in fit_and_score(trials, on_progress))


def judge(
    baseline: Array, train: Array, validation: Array, retrained: Array, limits: GapLimits
) -> Array:
    """The rule itself, as positions in VERDICTS."""
    bias, variance = large_gaps(baseline, train, validation, limits)
    optimiser = bias & (train - retrained > limits.bias)
    return np.where(optimiser, VERDICTS.index("not_converged"), bias + 2 * variance)


def fresh_start(experiment: Experiment) -> Experiment:
    """The same model with the default scaling, starting weights and optimiser."""
    return experiment.changed(
        features={"standardize": True}, model={"init": "he"}, training=default_training()
    )


def _support(
    baseline: Baseline,
    train: Estimate,
    validation: Estimate,
    retrained: Estimate,
    limits: GapLimits,
) -> dict[Verdict, float]:
    if validation.is_far_above(train.interval()[1] + limits.variance):
        validation = Estimate.exactly(validation.value)
    verdicts = judge(
        baseline.level.resamples, train.resamples, validation.resamples, retrained.resamples, limits
    )
    shares = np.bincount(verdicts) / len(verdicts)
    return {VERDICTS[i]: float(shares[i]) for i in np.argsort(-shares) if shares[i]}


def _may_hide_a_gap(
    cv: CrossValidation, baseline: Baseline, validation: Estimate, limits: GapLimits
) -> bool:
    """Few rows show no gap whether or not there is one. So they must rule out a quarter's gain."""
    most = validation.minus(baseline.level).interval(0.8)[1]
    matters = most > max(validation.value / 4, limits.bias)
    return matters and not baseline.is_known and len(cv.rows) < FEW_ROWS


def _train_better(
    cv: CrossValidation, trials: list[Trial], outcomes: list[ScoredFit], on_progress: Progress
) -> Estimate:
    """The lowest training error that the same model reaches with a better optimiser.

    More steps show up a run that stopped early. Only a fresh start shows up one that is stuck,
    as with dead ReLUs, equal starting weights or badly scaled features.

    Where the cost slights a rare class, more training may only learn its few rows by heart. So
    there it must lower the held-out cost too.
    """
    further = to_convergence(cv.experiment, cv.dataset, EXTRA_STEPS)
    attempts = [
        [
            Trial(fit._replace(experiment=further, start=outcome.model.theta), held_out)
            for (fit, held_out), outcome in zip(trials, outcomes, strict=True)
        ]
    ]
    if (fresh := fresh_start(cv.experiment)) != cv.experiment:
        attempts.append(fold_trials(cv, fresh))
    best = estimate([outcome.train for outcome in outcomes], cv.measure)
    for i, attempt in enumerate(attempts):
        results = fit_and_score(attempt, part(on_progress, i / 2, (i + 1) / 2))
        error = estimate([result.train for result in results], cv.measure)
        if cv.slights_the_rare and _held_out_cost(results) > 0.9 * _held_out_cost(outcomes):
            continue
        best = error if error.value < best.value else best
    return best


def _held_out_cost(outcomes: list[ScoredFit]) -> float:
    return sum(outcome.validation.mean("cost") for outcome in outcomes)


def _missed_classes(cv: CrossValidation, outcomes: list[ScoredFit]) -> list[object]:
    if not cv.dataset.is_classification or any(outcome.diverged for outcome in outcomes):
        return []
    y = cv.dataset.y[np.concatenate([outcome.validation.rows for outcome in outcomes])]
    wrong = np.concatenate([outcome.validation.error for outcome in outcomes])
    return np.setdiff1d(y, y[wrong == 0]).tolist()
