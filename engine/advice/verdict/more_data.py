"""Will twice the data help? The learning curve's sentence and the remedy both come from here."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from ...arrays import Array
from ...data.dataset import Dataset
from ...training.fitted import Model
from ..curves.sweeps import MOST_SUBSETS, Curve, column, sweep_sizes
from ..judge.baseline import Baseline, fresh_points
from ..judge.cross_validation import CrossValidation, Fold, Measure
from ..judge.guessing import guessing, has_signal
from ..judge.progress import Progress, in_parts, part, unwatched
from ..judge.resampling import Estimate
from ..judge.rules import Gaps, fits_by_heart, gap_limits, gaps_at
from ..judge.trials import ScoredFit, fit_and_score, fold_trials, rescored, score_rows

# "partly" helps although bias remains. "slowly" and "cannot_tell" promise nothing either way.
Prospect = Literal[
    "helps", "partly", "slowly", "cannot_tell", "plateau", "near_baseline", "no_signal"
]
WILL_HELP, WILL_NOT_HELP = ("helps", "partly"), ("plateau", "near_baseline")

FEWEST_ROWS = 4
FRESH_POINTS = 2_000
# In units of a gain worth having. Between the two, the forecast is too close to call.
CLEARLY_MORE, CLEARLY_LESS = 1.4, 0.75


class Doubling(NamedTuple):
    """The cross-validation scores with twice the training rows. NaN if they cannot be had."""

    cost: float = np.nan
    error: float = np.nan  # in the measure that models are judged by
    on_fresh: Array | None = None  # toy data: each fold's error on fresh points, before and after

    def of(self, measure: Measure) -> float:
        return self.cost if measure == "cost" else self.error


class Outlook(NamedTuple):
    prospect: Prospect
    gaps: Gaps


def double(
    cv: CrossValidation,
    models: Sequence[Model],
    on_progress: Progress = unwatched,
    curve: pd.DataFrame | None = None,
) -> Doubling:
    """`models` are the folds' fits as things stand. A learning `curve` saves fitting it again."""
    if cv.train_size < FEWEST_ROWS or any(model.status == "diverged" for model in models):
        return Doubling()
    if cv.dataset.toy is None:
        return _project(cv, models, curve, on_progress)
    trials = fold_trials(_with_twice_the_rows(cv), cv.experiment)
    outcomes = fit_and_score(trials, part(on_progress, 0, 0.95))
    rng = np.random.default_rng([cv.experiment.data.seed, 6])
    fresh = cv.dataset.toy.draw(fresh_points(cv.dataset, FRESH_POINTS), rng)
    errors = [
        score_rows(model, fresh, np.arange(len(fresh)), report).mean(cv.measure)
        for model, report in in_parts(
            [*models, *(outcome.model for outcome in outcomes)], part(on_progress, 0.95, 1)
        )
    ]
    cost, error = _means(cv, outcomes)[1].tolist()
    return Doubling(cost, error, np.reshape(errors, (2, -1)))


def extend(cv: CrossValidation, curve: Curve, on_progress: Progress = unwatched) -> Doubling:
    """The next point of a learning curve over `halving_sizes`."""
    return double(cv, curve.last, on_progress, curve.table)


def outlook(
    cv: CrossValidation, baseline: Baseline, train: float, validation: Estimate, doubling: Doubling
) -> Outlook:
    """A gain is worth having if it is a tenth of the error, and a fifth of T.

    A few dozen held-out rows cannot show so little, so on toy data either fresh points or a large
    gap must bear them out. On the fresh points the middle fold speaks, so that no wild fit can.
    """
    guess = guessing(cv)
    gaps = gaps_at(cv, baseline, guess.value, train, validation.value)
    if np.isnan(doubling.of(cv.measure)):
        return Outlook("cannot_tell", gaps)
    if not has_signal(baseline, validation, guess):
        return Outlook("no_signal", gaps)
    least = gap_limits(cv, baseline, guess.value, train).bias / 5

    def worth(before: Array | float, after: Array | float) -> float:
        return float(np.median((before - after) / np.maximum(before / 10, least)))

    drawn = worth(validation.value, doubling.of(cv.measure))
    gain = drawn if doubling.on_fresh is None else worth(*doubling.on_fresh)
    if gaps.variance:
        gain = max(gain, drawn)
    if gain > CLEARLY_MORE and drawn > CLEARLY_LESS:
        return Outlook("partly" if gaps.bias else "helps", gaps)
    if gaps.variance:
        return Outlook("slowly", gaps)
    if gain < CLEARLY_LESS and drawn < CLEARLY_MORE:
        return Outlook("plateau" if gaps.bias else "near_baseline", gaps)
    return Outlook("cannot_tell", gaps)


def _with_twice_the_rows(cv: CrossValidation) -> CrossValidation:
    """Fresh points join each fold's training rows. The held-out rows stay as they were."""
    old = cv.dataset
    assert old.toy is not None
    count = max(cv.train_size, len(old.classes))
    rng = np.random.default_rng([cv.experiment.data.seed, 2])
    fresh = old.toy.draw(count * len(cv.folds), rng)
    dataset = Dataset(np.vstack([old.X, fresh.X]), np.concatenate([old.y, fresh.y]), old.task)
    folds = [
        Fold(np.concatenate([train, len(old) + i * count + np.arange(count)]), validation)
        for i, (train, validation) in enumerate(cv.folds)
    ]
    return replace(cv, dataset=dataset, folds=folds)


def _project(
    cv: CrossValidation, models: Sequence[Model], curve: pd.DataFrame | None, on_progress: Progress
) -> Doubling:
    """Twice the rows do two things. They halve λ/m, which halving λ does too, so that is tried.

    And they cut variance. If that falls as 1/m, the next doubling gains half as much as the last
    one did, and at most half of the gap, which the two curves close from both sides.
    """
    half, l2, l1 = cv.train_size // 2, cv.experiment.model.l2, cv.experiment.model.l1
    if curve is None:
        curve = sweep_sizes(cv, [half], MOST_SUBSETS, part(on_progress, 0, 0.5)).table
    columns = [column("validation", measure) for measure in ("cost", cv.measure)]
    at_half = curve[curve["size"] == half][columns].mean().to_numpy()
    now = _means(cv, rescored(cv, models))
    train, validation = now
    if (l2 or l1) and not fits_by_heart(train[1], validation[1]):
        trials = fold_trials(cv, cv.experiment.changed(model={"l2": l2 / 2, "l1": l1 / 2}))
        train, validation = _means(cv, fit_and_score(trials, part(on_progress, 0.5, 1)))
    gain = np.minimum(at_half - now[1], validation - train).clip(0) / 2
    return Doubling(*(validation - gain).tolist())


def _means(cv: CrossValidation, outcomes: list[ScoredFit]) -> Array:
    """A row for training and one for cross-validation, each with the cost and the error."""
    parts = [(outcome.train, outcome.validation) for outcome in outcomes]
    return np.mean([[(p.mean("cost"), p.mean(cv.measure)) for p in both] for both in parts], axis=0)
