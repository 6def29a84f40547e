"""L-BFGS: learn the cost's curvature from recent steps, and search along the line it suggests.

It needs no α. In a stack each model has its own step length, and stops on its own. With an L1
penalty it follows OWL-QN (Andrew and Gao, 2007): no weight crosses zero within a step, so the
cost is smooth along it.
"""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..model.objective import Objective
from .snapshot import Snapshot

MEMORY = 10
MAX_BACKTRACKS = 30
TOLERANCE = 1e-14  # a step that lowers J by a smaller share than this has gained nothing
ORDINARY = (1e-3, 1e9)  # sizes of y that need no unit of their own


class State(NamedTuple):
    l2_over_m: Array  # of the cost that all this was learnt on
    cost: Array
    gradient: Array
    pairs: tuple[tuple[Array, Array, Array], ...]  # s = change in θ, y = change in D, 1 / s·y
    gamma: Array  # the first guess at the inverse curvature
    converged: Array


def lbfgs(objective: Objective, _settings: object, last: Snapshot) -> Iterator[Snapshot]:
    theta, state = last.theta, last.state
    if state is None or not np.array_equal(state.l2_over_m, objective.l2_over_m):
        state = _first_state(objective, theta)
    negligible = 1e-15 * np.minimum(_unit(objective.y.std(axis=(-2, -1))), 1) ** 2
    for epoch in count(last.epoch + 1):
        theta, state = _step(objective, theta, state, negligible)
        yield Snapshot(epoch, theta, state, state.converged[..., 0])


def _first_state(objective: Objective, theta: Array) -> State:
    cost, gradient = _evaluate(objective, theta)
    length = _unit(np.abs(objective.y).max(axis=(-2, -1)))  # of the first step
    gamma = length / np.maximum(np.sqrt(_dot(gradient, gradient)), 1e-12 * length)
    return State(objective.l2_over_m, cost, gradient, (), gamma, np.zeros(cost.shape, bool))


def _unit(size: Array) -> Array:
    """The unit for steps and costs. It is 1, unless y is so huge or tiny that 1 would not work."""
    is_ordinary = (size == 0) | ((ORDINARY[0] <= size) & (size <= ORDINARY[1]))
    return np.where(is_ordinary, 1.0, size)[..., None]


def _step(
    objective: Objective, theta: Array, state: State, negligible: Array
) -> tuple[Array, State]:
    slope = _steepest_slope(objective, theta, state.gradient)
    direction = np.where(state.converged, 0, -_times_inverse_hessian(slope, state))
    if objective.has_l1:
        direction[(direction * slope >= 0) & (_l1_rates(objective) > 0)] = 0
    new_theta, cost, gradient = _line_search(objective, theta, state, slope, direction)

    s, y = new_theta - theta, gradient - state.gradient
    curvature = _dot(s, y)
    # Only a pair along which the cost curves upward keeps the next direction downhill.
    usable = curvature > 1e-10 * np.sqrt(_dot(s, s) * _dot(y, y))
    rho = np.divide(1, curvature, out=np.zeros_like(curvature), where=usable)
    gamma = np.divide(curvature, _dot(y, y), out=state.gamma.copy(), where=usable)
    # Where it curves downward the step was too timid, so the next one starts out longer.
    gamma = np.where(usable | state.converged, gamma, 2 * gamma)
    converged = state.converged | (state.cost - cost <= TOLERANCE * cost) | (cost < negligible)
    pairs = (*state.pairs, (s, y, rho))[-MEMORY:]
    return new_theta, State(state.l2_over_m, cost, gradient, pairs, gamma, converged)


def _times_inverse_hessian(vector: Array, state: State) -> Array:
    """Estimate H⁻¹ × vector from the recent steps, by the standard two-loop recursion."""
    weights = []
    for s, y, rho in reversed(state.pairs):
        weights.append(rho * _dot(s, vector))
        vector = vector - weights[-1] * y
    vector = state.gamma * vector
    for s, y, rho in state.pairs:
        vector = vector + (weights.pop() - rho * _dot(y, vector)) * s
    return vector


def _line_search(
    objective: Objective, theta: Array, state: State, slope: Array, direction: Array
) -> tuple[Array, Array, Array]:
    """Shorten the step until J falls by a fair share of what the slope promised (Armijo)."""
    length = np.ones_like(state.cost)
    for _ in range(MAX_BACKTRACKS):
        trial = theta + length * direction
        if objective.has_l1:
            trial[(trial * theta < 0) & (_l1_rates(objective) > 0)] = 0
        cost, gradient = _evaluate(objective, trial)
        promised = np.minimum(_dot(slope, trial - theta), 0)
        good = (cost <= state.cost + 1e-4 * promised) | state.converged
        if good.all():
            break
        length = np.where(good, length, length / 4)
    return (
        np.where(good, trial, theta),
        np.where(good, cost, state.cost),
        np.where(good, gradient, state.gradient),
    )


def _evaluate(objective: Objective, theta: Array) -> tuple[Array, Array]:
    """J, and the gradient of its smooth part: the L1 term has no curvature to learn."""
    cost, gradient = objective.cost_and_gradient(theta)
    if objective.has_l1:
        gradient = gradient - _l1_rates(objective) * np.sign(theta)
    return np.asarray(cost)[..., None], gradient


def _steepest_slope(objective: Objective, theta: Array, smooth: Array) -> Array:
    """D, except that the L1 term holds a weight at zero until the data pulls harder than λ₁/m."""
    if not objective.has_l1:
        return smooth
    rate = _l1_rates(objective)
    return smooth + np.where(theta == 0, -np.clip(smooth, -rate, rate), rate * np.sign(theta))


def _l1_rates(objective: Objective) -> Array:
    """λ₁/m for each weight, and 0 for each bias."""
    return objective.network.without_biases(objective.l1_over_m)


def _dot(u: Array, v: Array) -> Array:
    return np.vecdot(u, v)[..., None]
