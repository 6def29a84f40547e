"""The exact minimum of linear regression's cost: θ = (XᵀX + λ I₀)⁻¹ Xᵀ y, with I₀[0, 0] = 0.

Forming XᵀX squares the condition number and can lose every digit. So the same equations are
solved as a least-squares problem, on centred and scaled columns, with √λ I appended as rows.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np

from ..arrays import Array
from ..data.features import mean_and_scale
from ..model.objective import Objective
from .snapshot import Snapshot


def normal_equation(objective: Objective, _settings: object, last: Snapshot) -> Iterator[Snapshot]:
    theta = exact_theta(objective)
    return (Snapshot(epoch, theta, converged=True) for epoch in count(last.epoch + 1))


def exact_theta(objective: Objective) -> Array:
    theta = np.empty(objective.x.shape[:-1])
    for model in np.ndindex(theta.shape[:-1]):
        l2 = objective.l2_over_m[model].item() * objective.m
        theta[model] = _solve(objective.x[model].T, objective.y[model][0], l2)
    return theta


def _solve(design: Array, y: Array, l2: float) -> Array:
    X = design[:, 1:]
    n = X.shape[1]
    mean, scale = mean_and_scale(X)
    rows = np.vstack([X - mean, np.sqrt(l2) * np.eye(n)]) / scale
    weights, _, rank, _ = np.linalg.lstsq(rows, np.concatenate([y - y.mean(), np.zeros(n)]))
    if rank < n and l2 == 0:
        # Many θ fit equally well. Take the shortest, which descent from θ = 0 also reaches.
        return np.linalg.lstsq(design, y)[0]
    weights /= scale
    return np.concatenate([[y.mean() - mean @ weights], weights])
