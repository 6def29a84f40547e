"""A model with no hidden layers, written out with its learnt numbers, in the user's own units."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..training.run import Run

_CHECKED_ROWS = 500
_TOLERANCE = 1e-3  # how far rounding may move z, as a share of its spread


class Formula(NamedTuple):
    """z = coefficients · [1; terms], with a row for each output unit."""

    terms: list[str]
    coefficients: Array
    digits: int  # enough significant figures for the written formula to predict as the model does

    def written(self, unit: int, most_terms: int | None = None) -> list[str]:
        """The intercept and then each term with its sign: ["2.5", "− 0.31 × age"]."""
        intercept, *slopes = (_text(value, self.digits) for value in self.coefficients[unit] + 0.0)
        pieces = [intercept.replace("-", "−", intercept.startswith("-"))]
        for slope, term in zip(slopes[:most_terms], self.terms, strict=False):
            pieces.append(f"{'−' if slope[0] == '-' else '+'} {slope.lstrip('-')} × {term}")
        return pieces


def formula(run: Run, input_names: Sequence[str] | None = None) -> Formula:
    """Undo the scaling. θ acts on (x − μ)/s, so x gets θ/s, and the intercept is θ₀ − Σ θμ/s."""
    if run.experiment.model.hidden:
        raise InputError("no_formula", "only a model with no hidden layers has a short formula")
    (theta,), features = run.thetas, run.features
    slopes = theta[:, 1:] / features.scale
    coefficients = np.column_stack([theta[:, 0] - slopes @ features.mean, slopes])

    unscaled = replace(features, mean=np.zeros(slopes.shape[1]), scale=np.ones(slopes.shape[1]))
    terms = unscaled(run.dataset.X[run.split.train[:_CHECKED_ROWS]])
    design = np.column_stack([np.ones(len(terms)), terms])
    names = [
        f"[{name}]" if "=" in name else name for name in input_names or run.dataset.feature_names
    ]
    return Formula(features.names(names), coefficients, _enough_digits(coefficients, design))


def _text(value: float, digits: int) -> str:
    """A price is written out in full: 2470312, not 2.47e+06."""
    short = f"{value:.{digits}g}"
    return f"{value:.0f}" if "e+" in short and abs(value) < 1e12 else short


def _enough_digits(coefficients: Array, design: Array) -> int:
    """Large terms of a polynomial nearly cancel, so four figures are not always enough."""
    with np.errstate(all="ignore"):
        z = design @ coefficients.T
        allowed = _TOLERANCE * (z.std() or np.abs(z).max())
        for digits in range(4, 17):
            rounded = np.array([[float(_text(v, digits)) for v in row] for row in coefficients])
            if np.abs(design @ rounded.T - z).max() <= allowed:
                return digits
    return 17
