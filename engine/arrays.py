"""The array type, and the check that every array from outside passes through."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError

Array = NDArray[Any]


def as_matrix(values: ArrayLike, name: str, allow_missing: bool = False) -> Array:
    """A float64 copy with a row per example. A flat list is one column."""
    try:
        if np.iscomplexobj(values):
            raise TypeError("complex numbers")
        matrix = np.array(values, dtype=float)
    except (TypeError, ValueError) as cause:
        raise InputError(
            "not_numbers", f"{name} must be a table of real numbers: {cause}", name=name
        ) from None
    if matrix.ndim == 1:
        matrix = matrix[:, None]
    if matrix.ndim != 2 or matrix.size == 0:
        raise InputError(
            "not_a_table",
            f"{name} must have rows and columns and not be empty, but has shape {matrix.shape}",
            name=name,
        )
    bad = np.isinf(matrix) if allow_missing else ~np.isfinite(matrix)
    if bad.any():
        row, column = (int(index) + 1 for index in np.argwhere(bad)[0])
        raise InputError(
            "not_finite",
            f"{name} holds NaN or an infinite value in row {row}, column {column}",
            name=name,
            row=row,
            column=column,
        )
    return matrix


def require_size(name: str, found: object, expected: object) -> None:
    if found != expected:
        raise InputError(
            "mismatch",
            f"mismatched shape: {name} is {found}, but should be {expected}",
            name=name,
            found=str(found),
            expected=str(expected),
        )
