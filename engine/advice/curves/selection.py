"""Model selection: choose without the test rows, refit, and only then score on them."""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from ...arrays import Array
from ...data.dataset import Dataset
from ...data.splits import split_rows, stratified_order
from ...data_checks.check import check_test_rows
from ...data_checks.findings import WildTestCells
from ...errors import InputError
from ...experiment import Experiment
from ...training.stack import Fit
from ..judge.cross_validation import CrossValidation, Fold, sampled
from ..judge.intervals import score_interval
from ..judge.parameters import Parameter, simplest_first, with_value
from ..judge.progress import Progress, unwatched
from ..judge.resampling import estimate
from ..judge.trials import Trial, fit_and_score, fold_trials, in_groups
from .row_roles import testing

Scheme = Literal["60_20_20", "70_30", "k_fold"]
# The test share, and the share of the other rows that is held out to choose on.
_SHARES: dict[Scheme, tuple[float, float]] = {
    "60_20_20": (0.2, 0.25),
    "70_30": (0.3, 0.3),
    "k_fold": (0.2, 0.25),
}
TRAINING_SETS = 8
DEALS = 25
FEWEST_ROWS = 10


def with_scheme(experiment: Experiment, scheme: Scheme) -> Experiment:
    """The test set may grow but never shrinks, so rows that the experiment has sealed stay so."""
    test, held_out = _SHARES[scheme]
    test = max(test, experiment.split.test)
    return experiment.changed(split={"test": test, "validation": round(held_out * (1 - test), 12)})


def folds_to_choose_on(cv: CrossValidation, scheme: Scheme) -> CrossValidation:
    """The folds that `scheme` chooses on, for a cross-validation made `with_scheme`."""
    if scheme == "k_fold" or cv.dataset.given_split is not None:
        return cv
    train, validation, _ = split_rows(cv.dataset, cv.experiment.split)
    rng = np.random.default_rng([cv.experiment.split.seed, 4])
    fold = sampled(cv.dataset, Fold(train, validation), len(cv.rows), rng)
    return replace(cv, folds=[fold])


class Unsealed(NamedTuple):
    error: float  # NaN if the fit diverged
    low: float  # the 95% interval
    high: float
    trained_on: int
    wild: WildTestCells | None


def unseal(
    cv: CrossValidation, chosen: Experiment, refit: bool, on_progress: Progress = unwatched
) -> Unsealed:
    """The one function here that reads the test rows. A refit uses all the other rows."""
    parts = testing(cv, refit)
    rows, test = parts["train"], parts["test"]
    if len(test) == 0:
        raise InputError("no_test_rows", "this data came with a split that has no test rows")
    trial = Trial(Fit(cv.as_trained(chosen), cv.dataset, rows), test)
    (outcome,) = fit_and_score([trial], on_progress)
    error = estimate([outcome.validation], cv.measure)
    interval = error.interval() if error.rows else score_interval(outcome.validation.cost, "cost")
    wild = check_test_rows(cv.dataset, outcome.validation.rows, outcome.validation.error)
    return Unsealed(error.value, *interval, len(rows), wild)


def optimism(
    cv: CrossValidation,
    parameter: Parameter,
    values: list[float],
    on_progress: Progress = unwatched,
) -> pd.DataFrame:
    """A row for each of many 60/20/20 splits of the rows in use. The real test rows stay out.

    The model is chosen on one fifth, which plays a test set that was peeked at, and scored again
    on the other. The two fifths are alike, so they differ on average only through the choosing.
    Dealing the held-out rows again costs no training, so each training set serves many splits.
    """
    rng = np.random.default_rng([cv.experiment.split.seed, 5])
    cv = replace(cv, folds=_random_splits(cv.dataset, cv.rows, rng))
    values = simplest_first(parameter, values)
    variants = [with_value(cv.experiment, parameter, value) for value in values]
    trials = [trial for variant in variants for trial in fold_trials(cv, variant)]
    by_value = in_groups(fit_and_score(trials, on_progress), TRAINING_SETS)
    rows: list[tuple[float, ...]] = []
    for outcomes in zip(*by_value, strict=True):
        held_out = [outcome.validation for outcome in outcomes]
        for _ in range(0 if all(outcome.diverged for outcome in outcomes) else DEALS):
            peeked, untouched = (
                [scores.among(half).mean(cv.measure) for scores in held_out]
                for half in np.array_split(rng.permutation(len(held_out[0].rows)), 2)
            )
            best = np.nanargmin(peeked)
            rows.append((len(rows), values[best], peeked[best], untouched[best]))
    return pd.DataFrame(rows, columns=["split", "value", "peeked", "untouched"])


def _random_splits(dataset: Dataset, rows: Array, rng: np.random.Generator) -> list[Fold]:
    if len(rows) < FEWEST_ROWS:
        raise InputError(
            "too_few_to_resplit",
            f"repeated splits need at least {FEWEST_ROWS} rows outside the test set",
            limit=FEWEST_ROWS,
        )
    orders = (stratified_order(dataset, rows, rng) for _ in range(TRAINING_SETS))
    return [Fold(*np.split(order, [round(0.6 * len(rows))])) for order in orders]
