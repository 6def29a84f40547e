"""Model selection: choose without the test rows, refit, and only then score on them."""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from ...data.splits import Fold, deal, split_rows
from ...data_checks.check import check_test_rows
from ...data_checks.findings import WildTestCells
from ...errors import InputError
from ...experiment import Experiment
from ..judge.cross_validation import CrossValidation, sampled
from ..judge.estimates import clusters_of
from ..judge.parameters import Parameter, simplest_first, with_value
from ..judge.progress import Progress, unwatched
from ..judge.rules import FEWEST_ROWS, is_too_few
from ..judge.scores import score_rows
from ..judge.trials import fit_folds, run_trials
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
    (trial,) = run_trials([replace(cv.of(chosen), folds=[Fold(rows, test)])], on_progress)
    wild = check_test_rows(cv.dataset, test, score_rows(trial.models[0], cv.dataset, test).error)
    return Unsealed(trial.validation.value, *trial.validation.interval(), len(rows), wild)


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
    if is_too_few(cv):
        raise InputError(
            "too_few_to_resplit",
            f"repeated splits need at least {FEWEST_ROWS} rows outside the test set",
            limit=FEWEST_ROWS,
        )
    data, rng = cv.dataset, np.random.default_rng([cv.experiment.split.seed, 5])
    end = round(0.6 * len(cv.rows))
    cv = replace(cv, folds=[Fold(*deal(data, cv.rows, [end], rng)) for _ in range(TRAINING_SETS)])
    values = simplest_first(parameter, values)
    plans = [cv.of(with_value(cv.experiment, parameter, value)) for value in values]
    rows: list[tuple[float, ...]] = []
    for fold, *models in zip(cv.folds, *fit_folds(plans, on_progress), strict=True):
        held_out = [score_rows(model, data, fold.validation) for model in models]
        names, clusters = np.unique(clusters_of(data, fold.validation), return_inverse=True)
        is_usable = len(names) > 1 and any(model.status != "diverged" for model in models)
        for _ in range(DEALS if is_usable else 0):
            is_first = rng.permutation(len(names))[clusters] < len(names) / 2
            peeked, untouched = (
                [scores.among(half).mean(cv.measure) for scores in held_out]
                for half in (is_first, ~is_first)
            )
            best = np.nanargmin(peeked)
            rows.append((len(rows), values[best], peeked[best], untouched[best]))
    return pd.DataFrame(rows, columns=["split", "value", "peeked", "untouched"])
