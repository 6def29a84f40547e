"""Choosing among the models tried: the simplest that cannot be told from the best."""

from collections.abc import Sequence

from ..judge.trials import Trial, ranked


def choose(trials: Sequence[Trial]) -> Trial:
    best = ranked(trials)[0]
    ties = [trial for trial in trials if is_near_tie(trial, best)]
    simplest = min(map(_complexity, ties))
    ties = [trial for trial in ties if _complexity(trial) == simplest]
    # A count of mistakes is too coarse to choose λ by. J is steadier, but cannot judge a tilt.
    tilt = _tilt(ranked(ties)[0])
    return min((one for one in ties if _tilt(one) == tilt), key=lambda one: one.cost.value)


def standard_error(trial: Trial, best: Trial) -> float:
    """The standard error of their difference. Rows that are hard for both cancel out."""
    return float((trial.validation.resamples - best.validation.resamples).std())


def is_near_tie(trial: Trial, best: Trial) -> bool:
    """Whether it is within one standard error of the best, allowing for rounding."""
    most = best.validation.value + standard_error(trial, best)
    return trial.validation.value <= most * (1 + 1e-12)


def kind_of(trial: Trial) -> str:
    if trial.experiment.model.hidden:
        return "network"
    return "linear" if trial.experiment.features.degree == 1 else "polynomial"


def _complexity(trial: Trial) -> tuple[bool, int]:
    """Any polynomial is simpler than any network. After that, the number of weights decides."""
    return kind_of(trial) == "network", trial.weights


def _tilt(trial: Trial) -> tuple[str, float]:
    """The settings that make a model favour a rare class."""
    return trial.experiment.model.class_weights, trial.experiment.scoring.threshold
