"""WRONG ON PURPOSE. What J and the gradient come to under each slip that students make.

J = data + penalty, and so is the gradient. Most slips scale one of the two parts, or penalise the
wrong entries. The slips inside backpropagation are the bug hunt's own.
"""

from collections.abc import Iterator

import numpy as np

from ..arrays import Array
from ..inspection.planted_bugs import BUGS
from ..model.network import unroll
from .exercises import Exercise

Guesses = Iterator[tuple[str, Array]]  # a slip's code, and the value that it gives


def wrong_costs(exercise: Exercise, l2: float) -> Guesses:
    theta, right = exercise.theta, exercise.objective(l2)
    data, penalty = exercise.objective(0).cost(theta), right.penalty(theta)
    shares = right.l2_over_m / 2 * theta**2
    yield "penalty_not_in_cost", data
    yield "penalty_not_halved", data + 2 * penalty
    yield "penalty_not_averaged", data + right.m * penalty
    yield "bias_penalized", data + shares.sum()
    yield "wrong_sign", penalty - data
    yield from _misscaled(exercise, data, penalty)
    for penalized in _wrong_entries(exercise):
        yield "wrong_entry_left_out", data + shares[penalized].sum()
    for Y in _shifted_labels(exercise):
        yield "labels_off_by_one", exercise.objective(l2, Y=Y).cost(theta)
    for code in _planted(exercise):
        yield code, exercise.objective(l2, BUGS[code]).cost(theta)


def wrong_gradients(exercise: Exercise, l2: float) -> Guesses:
    theta, right = exercise.theta, exercise.objective(l2)
    data, gradient = exercise.objective(0).gradient(theta), right.gradient(theta)
    penalty = gradient - data
    for code in _planted(exercise):
        yield code, exercise.objective(l2, BUGS[code]).gradient(theta)
    yield "penalty_not_in_gradient", data
    yield "penalty_halved_in_gradient", data + penalty / 2
    yield from _misscaled(exercise, data, penalty)
    for penalized in _wrong_entries(exercise):
        yield "wrong_entry_left_out", data + right.l2_over_m * theta * penalized
    for Y in _shifted_labels(exercise):
        yield "labels_off_by_one", exercise.objective(l2, Y=Y).gradient(theta)
    by_columns = exercise.positions(by_columns=True)
    yield "mixed_unrolling", gradient[by_columns]
    yield "mixed_unrolling", gradient[np.argsort(by_columns)]


def _planted(exercise: Exercise) -> list[str]:
    needs_a_sigmoid = ("extra_slope", "flipped_sigmoid")
    has_one = exercise.network.output == "sigmoid"
    return [code for code in BUGS if code != "none" and (has_one or code not in needs_a_sigmoid)]


def _misscaled(exercise: Exercise, data: Array, penalty: Array) -> Guesses:
    m = len(exercise.y)
    yield "wrong_sign", -data - penalty
    yield "penalty_subtracted", data - penalty
    yield "not_averaged", m * data + penalty
    yield "not_averaged", m * (data + penalty)
    yield "times_m", m**2 * data + penalty  # 1 / 2 * m
    yield "times_m", data + m**2 * penalty
    yield "times_m", m**2 * (data + penalty)
    if exercise.network.output == "linear":
        yield "error_not_halved", 2 * data + penalty
        yield "error_not_halved", 2 * (data + penalty)


def _wrong_entries(exercise: Exercise) -> Iterator[Array]:
    """Which entries of θ are penalised, when what is left out is not just column 0 of each Θ."""
    grids = [np.indices(shape) for shape in exercise.network.shapes]
    rows, columns = (unroll([grid[axis] for grid in grids]) for axis in (0, 1))
    yield columns != 1  # Octave counts from 1
    yield columns > 1
    yield unroll([j < j.max() for _, j in grids])
    yield unroll([(j > 0) & (j < j.max()) for _, j in grids])
    if exercise.is_network:
        yield rows > 0
        yield (rows > 0) & (columns > 0)
        yield (rows > 0) | (columns > 0)
        yield np.arange(len(rows)) > 0  # nn_params[1:]


def _shifted_labels(exercise: Exercise) -> Iterator[Array]:
    """A label that is pushed off the end either comes round, as index −1 does, or is lost."""
    Y = exercise.Y
    for shift in (1, -1):
        if exercise.is_network:
            yield np.roll(Y, shift, axis=0)
            yield np.eye(len(Y), k=shift) @ Y
        elif exercise.network.output == "sigmoid":
            yield Y + shift
