"""What a curve says: its averages, its best value, its two sides, and the worth of more data."""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from .baseline import Baseline
from .cross_validation import Measure
from .parameters import Parameter, simplest_first

Prospect = Literal["helps", "slowly", "partly", "plateau", "near_baseline", "cannot_tell"]


def summarize(table: pd.DataFrame, by: str | list[str], measure: Measure) -> pd.DataFrame:
    """The mean and range across folds, leaving out the fits that diverged, and their count."""
    columns = {
        f"{part}{suffix}": (f"{part}_{measure}", statistic)
        for part in ("train", "validation")
        for suffix, statistic in (("", "mean"), ("_low", "min"), ("_high", "max"))
    }
    groups = table.assign(diverged=table.status == "diverged").groupby(by)
    return groups.agg(**columns, diverged=("diverged", "sum"))


class CurveSides(NamedTuple):
    """Each side lists the values that are clearly worse than the best, simplest first."""

    best: float
    underfitting: list[float]
    overfitting: list[float]


def best_value(summary: pd.DataFrame, parameter: Parameter) -> float | None:
    """The lowest cross-validation error where no fold diverged. A tie goes to the simplest."""
    ordered = summary.loc[simplest_first(parameter, list(summary.index))]
    sound = ordered.validation[ordered.diverged == 0]
    return None if sound.empty else float(sound.round(15).idxmin())


def best_pair(summary: pd.DataFrame) -> tuple[float, float] | None:
    """As `best_value`, for a summary by degree and λ."""
    sound = summary.validation[summary.diverged == 0].sort_index(ascending=[True, False])
    return None if sound.empty else sound.round(15).idxmin()


def read_sides(table: pd.DataFrame, parameter: Parameter, measure: Measure) -> CurveSides | None:
    """A value is clearly worse if it loses to the best by a standard error, and by a margin.

    It overfits only if most of that loss is a wider gap between the curves. A deep network that
    is as much worse on its training rows has failed to train.
    """
    summary = summarize(table, "value", measure)
    if (best := best_value(summary, parameter)) is None:
        return None
    errors = table.pivot_table(f"validation_{measure}", "fold", "value")
    loss = errors.sub(errors[best], axis=0)
    margin = max(0.1 * summary.validation[best], 0.01 if measure == "error" else 1e-15)
    if len(errors) == 1:
        margin *= 3  # a single held-out set gives no standard error
    # One wild fold makes the standard error equal the mean, which must not count as beating it.
    # The median then speaks for the other folds.
    worse = (loss.mean() > margin) & (
        (loss.mean() > 1.01 * loss.sem().fillna(0)) | (loss.median() > margin)
    )
    gap = summary.validation - summary.train
    wider_gap = gap - gap[best] > loss.mean().reindex(gap.index) / 2
    values = simplest_first(parameter, [float(value) for value in errors.columns])
    position = values.index(best)
    return CurveSides(
        best,
        [v for v in values[:position] if worse[v] and summary.train[v] > summary.train[best]],
        [v for v in values[position + 1 :] if worse[v] and wider_gap[v]],
    )


class Outlook(NamedTuple):
    prospect: Prospect
    train: float = np.nan  # both at the largest size
    validation: float = np.nan
    at_half: float = np.nan  # the cross-validation error with half as many rows


def more_data_outlook(summary: pd.DataFrame, baseline: Baseline, T: float) -> Outlook:
    """More data closes the gap between the curves. It does nothing for the training error."""
    finite = summary.dropna()
    if len(finite) < 3 or summary.diverged.iloc[-1]:
        return Outlook("cannot_tell")
    train, validation = finite.train.iloc[-1], finite.validation.iloc[-1]
    at_half = float(np.interp(finite.index[-1] / 2, finite.index, finite.validation))
    has_gap, has_bias = validation - train > T, train - baseline.level.value > T
    at_floor = baseline.is_known and validation - baseline.level.value <= T
    prospect: Prospect
    if at_floor or not (has_gap or has_bias):
        prospect = "near_baseline"
    elif has_bias:
        prospect = "partly" if validation - train > 2 * T else "plateau"
    else:
        prospect = "helps" if at_half - validation > T / 2 else "slowly"
    return Outlook(prospect, train, validation, at_half)
