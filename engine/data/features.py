"""From raw inputs to features: choose columns, fill gaps, add terms, standardise."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from .. import limits
from ..arrays import Array
from ..errors import InputError
from ..experiment import FeatureSettings

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def polynomial_count(inputs: int, degree: int) -> int:
    """How many terms of degree 1 to `degree` there are."""
    return comb(inputs + degree, degree) - 1


def chosen_columns(settings: FeatureSettings, inputs: int) -> tuple[int, ...]:
    columns = settings.columns or tuple(range(inputs))
    if max(columns) >= inputs:
        raise InputError(
            "no_such_column",
            f"there is no column {max(columns)}: the data has {inputs}, counted from 0",
            column=max(columns),
            inputs=inputs,
        )
    return columns


def feature_count(settings: FeatureSettings, inputs: int) -> int:
    n = len(chosen_columns(settings, inputs))
    count = polynomial_count(n, settings.degree) + n * settings.sines
    if count > limits.MAX_FEATURES:
        raise InputError(
            "too_many_features",
            f"polynomial degree {settings.degree} of {n} inputs gives {count:,} features, "
            f"past the limit of {limits.MAX_FEATURES:,}",
            degree=settings.degree,
            inputs=n,
            count=count,
            limit=limits.MAX_FEATURES,
        )
    return count


@dataclass(frozen=True, eq=False)
class FeatureMap:
    """Turns raw m × n inputs into features. Its means and scales come from the training rows."""

    terms: tuple[tuple[int, ...], ...]  # the columns multiplied in each: (0, 0, 1) is x₁²x₂
    sines: tuple[int, ...]
    fill: Array  # each raw column's mean, which stands in for a missing value
    mean: Array  # μ
    scale: Array  # s

    def __call__(self, X: Array) -> Array:
        with np.errstate(over="ignore", invalid="ignore"):
            features = _expand(X, self.terms, self.sines, self.fill)
            features -= self.mean
            features /= self.scale
        return features

    def names(self, inputs: Sequence[str]) -> list[str]:
        def power(column: int, exponent: int) -> str:
            return inputs[column] + (str(exponent).translate(_SUPERSCRIPTS) if exponent > 1 else "")

        times = "" if all(len(name) <= 2 for name in inputs) else "·"
        return [
            *(
                times.join(power(*factor) for factor in Counter(term).items())
                for term in self.terms
            ),
            *(f"sin({inputs[column]})" for column in self.sines),
        ]


def fit_features(settings: FeatureSettings, X: Array) -> FeatureMap:
    feature_count(settings, X.shape[1])  # refuses too many
    columns = chosen_columns(settings, X.shape[1])
    return learn_features(X, columns, settings.degree, settings.sines, settings.standardize)


@np.errstate(over="ignore", invalid="ignore")
def learn_features(
    X: Array, columns: Sequence[int], degree: int, with_sines: bool, standardize: bool
) -> FeatureMap:
    terms = tuple(
        term for d in range(1, degree + 1) for term in combinations_with_replacement(columns, d)
    )
    sines = tuple(columns) if with_sines else ()
    fill = np.nansum(X, axis=0) / np.maximum(1, (~np.isnan(X)).sum(axis=0))
    if standardize:
        return FeatureMap(terms, sines, fill, *mean_and_scale(_expand(X, terms, sines, fill)))
    count = len(terms) + len(sines)
    return FeatureMap(terms, sines, fill, np.zeros(count), np.ones(count))


def mean_and_scale(values: Array) -> tuple[Array, Array]:
    """μ and s (ddof=1) of each column. A constant column gets s = 1, so it becomes zeros."""
    with np.errstate(over="ignore", invalid="ignore"):
        mean = values.mean(axis=0)
        scale = values.std(axis=0, ddof=min(1, len(values) - 1))
    require_in_range(scale)
    # Rounding leaves a constant such as 0.1 with a tiny spread, which must not be magnified.
    return mean, np.where(scale > 1e-13 * np.abs(mean), scale, 1.0)


def require_in_range(values: Array) -> None:
    if not np.isfinite(values).all():
        raise InputError(
            "overflow", "the values are too large to compute with: rescale them or lower the degree"
        )


def _expand(X: Array, terms: Sequence[tuple[int, ...]], sines: Sequence[int], fill: Array) -> Array:
    columns = np.where(np.isnan(X), fill, X).T
    features = np.empty((len(terms) + len(sines), len(X)))
    made: dict[tuple[int, ...], Array | float] = {(): 1.0}
    for row, term in zip(features, terms, strict=False):
        made[term] = np.multiply(made[term[:-1]], columns[term[-1]], out=row)
    features[len(terms) :] = np.sin(columns[list(sines)])
    return features.T
