"""Learning curves and validation curves: tables with a row for each fit."""

from collections.abc import Sequence
from math import ceil
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...checks import as_list, require_whole
from ...data.dataset import Dataset
from ...experiment import Experiment
from ...training.fitted import Model
from ..judge.cross_validation import MAX_FOLDS, CrossValidation, Measure, plan_cross_validation
from ..judge.parameters import Parameter, usual_values, with_value
from ..judge.progress import Progress, in_parts, unwatched
from ..judge.resampling import Estimate, estimate
from ..judge.trials import ScoredFit, fit_and_score, fold_trials
from .table import CurveTable

SIZE_COUNT = 8
EVERY_SIZE_UP_TO = 16
MOST_SUBSETS = 4
STEADY_ROWS = 2_000  # subsets that hold this many between them are steady enough


class Curve(NamedTuple):
    table: pd.DataFrame
    models: dict[float, Model]  # the first fold's fit at each size or value
    last: list[Model]  # every fold's fit at the last one
    end: Estimate  # and their held-out score

    def __repr__(self) -> str:
        return f"Curve at {list(self.models)}"


def learning_curve(
    experiment: Experiment,
    dataset: Dataset | None = None,
    *,
    sizes: Sequence[int] | None = None,
    subsets: int = 1,
    folds: int = 5,
    converge: bool = False,
    on_progress: Progress | None = None,
) -> CurveTable:
    """Fit the first m training rows of each fold, for each m in `sizes`.

    The subsets are nested, and each is scored on the whole of its fold's held-out rows. For a
    steadier curve, up to `subsets` stretches of m rows are fitted, as many as the fold holds.

    experiment    the settings
    dataset       your own data; without it, the data that the experiment names
    folds         how many the training and cross-validation rows are cut into
    converge      trains each fit to its minimum, whatever the experiment's optimiser
    on_progress   called now and then with the share done, from 0 to 1

    >>> engine.learning_curve(experiment, dataset, sizes=[10, 40], folds=3)["size"].tolist()
    [10, 10, 10, 40, 40, 40]
    """
    require_whole("subsets", subsets, 1, MAX_FOLDS)
    cv = plan_cross_validation(experiment, dataset, folds, converge)
    sizes = usual_sizes(cv) if sizes is None else as_list("sizes", sizes)
    return CurveTable.of(sweep_sizes(cv, sizes, subsets, on_progress or unwatched).table, cv)


def validation_curve(
    experiment: Experiment,
    dataset: Dataset | None = None,
    *,
    parameter: Parameter = "l2",
    values: Sequence[float] | None = None,
    folds: int = 5,
    converge: bool = False,
    on_progress: Progress | None = None,
) -> CurveTable:
    """Fit each fold at each of the `values` of a `parameter`: "degree", "l2", "width" or "depth".

    experiment, dataset, folds, converge, on_progress   as in `learning_curve`

    >>> curve = engine.validation_curve(experiment, dataset, parameter="l2", values=[1, 1000])
    >>> curve.groupby("value").validation_error.mean().idxmin().item()
    1
    """
    cv = plan_cross_validation(experiment, dataset, folds, converge)
    values = usual_values(cv, parameter) if values is None else as_list("values", values)
    curve = sweep_values(cv, parameter, values, on_progress or unwatched)
    return CurveTable.of(curve.table, cv, parameter)


def sweep_sizes(
    cv: CrossValidation, sizes: Sequence[int], subsets: int = 1, on_progress: Progress = unwatched
) -> Curve:
    trials, places = [], []
    for size in sizes:
        require_whole("size", size, 1, cv.train_size)
        # Folds may differ by a row. The last point takes them whole, so it agrees with the verdict.
        for i in range(subset_count(cv, size, subsets)):
            rows = slice(None) if size == cv.train_size else slice(i * size, (i + 1) * size)
            trials += fold_trials(cv, cv.experiment, rows)
            places += [(size, fold) for fold in range(len(cv.folds))]
    return _curve(cv, "size", places, fit_and_score(trials, on_progress))


def subset_count(cv: CrossValidation, size: int, most: int) -> int:
    """Data with its own split keeps to its first rows, as the course's published curves do."""
    if cv.dataset.given_split is not None:
        return 1
    return min(most, cv.train_size // size, ceil(STEADY_ROWS / size))


def sweep_values(
    cv: CrossValidation,
    parameter: Parameter,
    values: Sequence[float],
    on_progress: Progress = unwatched,
) -> Curve:
    variants = [with_value(cv.experiment, parameter, value) for value in values]
    trials = [trial for variant in variants for trial in fold_trials(cv, variant)]
    places = [(value, fold) for value in values for fold in range(len(cv.folds))]
    return _curve(cv, "value", places, fit_and_score(trials, on_progress))


def sweep_grid(
    cv: CrossValidation,
    degrees: Sequence[float],
    penalties: Sequence[float],
    on_progress: Progress = unwatched,
) -> pd.DataFrame:
    """A validation curve over λ for each polynomial degree."""
    tables = []
    for degree, report in in_parts(degrees, on_progress):
        at_degree = cv.of(with_value(cv.experiment, "degree", degree))
        table = sweep_values(at_degree, "l2", penalties, report).table
        table.insert(0, "degree", degree)
        tables.append(table.rename(columns={"value": "l2"}))
    return pd.concat(tables, ignore_index=True)


def usual_sizes(cv: CrossValidation) -> list[int]:
    """Every size for a handful of rows, as in the course. Otherwise closer together at first."""
    m = cv.train_size
    if m <= EVERY_SIZE_UP_TO:
        return list(range(1, m + 1))
    smallest = min(max(2, len(cv.dataset.classes), m // 30), m // 2)
    roots = np.linspace(np.cbrt(smallest), np.cbrt(m), SIZE_COUNT)
    return sorted({round(root**3) for root in roots.tolist()})


def halving_sizes(cv: CrossValidation) -> list[int]:
    """Each about twice the last, so that the curve shows what each doubling gained."""
    m = cv.train_size
    if m <= EVERY_SIZE_UP_TO:
        return usual_sizes(cv)
    smallest = min(max(2, len(cv.dataset.classes)), m // 2)
    return sorted({max(m // 2**halvings, smallest) for halvings in range(6)} | {3 * m // 4})


def column(part: str, measure: Measure) -> str:
    """A curve's column for "train" or "validation". That of F1 holds 1 − F1."""
    return f"{part}_{'f1_loss' if measure == 'f1' else measure}"


def _curve(
    cv: CrossValidation, name: str, places: Sequence[tuple[float, int]], outcomes: list[ScoredFit]
) -> Curve:
    """`places` has the point and the fold of each outcome."""
    rows = []
    models: dict[float, Model] = {}
    for (point, fold), outcome in zip(places, outcomes, strict=True):
        models.setdefault(point, outcome.model)
        scores = _scores(cv, outcome)
        rows.append({name: point, "fold": fold, **scores, "status": outcome.model.status})
    last = outcomes[-len(cv.folds) :]
    end = estimate([outcome.validation for outcome in last], cv.measure)
    return Curve(pd.DataFrame(rows), models, [outcome.model for outcome in last], end)


def _scores(cv: CrossValidation, outcome: ScoredFit) -> dict[str, Any]:
    measures: list[Measure] = ["cost", "error"] if cv.dataset.is_classification else ["cost"]
    return {
        column(name, measure): scores.mean(measure)
        for measure in dict.fromkeys([*measures, cv.measure])
        for name, scores in (("train", outcome.train), ("validation", outcome.validation))
    }
