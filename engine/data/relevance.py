"""How much each input, on its own, says about the target."""

import numpy as np

from ..arrays import Array


def covariances(X: Array, y: Array, is_classification: bool) -> Array:
    """n × K: each input, centred and of length 1, times each class's 0/1 column.

    For regression K is 1 and y is scaled likewise, which makes it the correlation r.
    """
    Y = y[:, None] == np.unique(y) if is_classification else _centred_unit(y[:, None])
    return _centred_unit(X).T @ Y


def shared_variance(X: Array, y: Array, is_classification: bool) -> Array:
    """For each input: the share of its variance that lies between classes, or else r²."""
    sizes = np.unique(y, return_counts=True)[1] if is_classification else 1
    return (covariances(X, y, is_classification) ** 2 / sizes).sum(axis=1)


def _centred_unit(columns: Array) -> Array:
    """Centre each column and scale it to length 1. Gaps and constant columns become zeros."""
    known = ~np.isnan(columns)
    values = np.where(known, columns, 0)
    values = values / np.maximum(np.abs(values).max(axis=0), 1e-300)  # or squares may overflow
    values = np.where(known, values - values.sum(axis=0) / np.maximum(known.sum(axis=0), 1), 0)
    return values / np.maximum(np.linalg.norm(values, axis=0), 1e-12)
