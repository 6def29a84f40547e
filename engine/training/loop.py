"""One epoch of any optimiser, for one model or a stack, and the test for divergence."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from ..arrays import Array
from ..experiment import TrainingSettings
from ..model.objective import Objective
from . import lbfgs
from .least_squares import exact_theta
from .optimizers import OPTIMIZERS

Status = Literal["finished", "converged", "diverged"]

# A run has diverged if it ends this far above its start; the margin lets a noisy run hover there.
ENDS_ABOVE = 1.1
# A run is stopped at once if it gets this far above its start.
EXPLODES_ABOVE = 1e6


class Snapshot(NamedTuple):
    """All that is needed to carry on from the end of an epoch."""

    epoch: int
    theta: Array
    state: Any = None  # the optimiser's; None before its first step
    converged: Any = False  # in a stack, one flag for each model


def run_epoch(
    objective: Objective, settings: TrainingSettings, alpha: float, last: Snapshot
) -> Snapshot:
    epoch, theta, state = last.epoch + 1, last.theta, last.state
    if settings.optimizer == "normal_equation":
        return Snapshot(epoch, exact_theta(objective), converged=True)
    if settings.optimizer == "lbfgs":
        theta, state = lbfgs.update(objective, theta, state or lbfgs.init(objective, theta))
        return Snapshot(epoch, theta, state, state.converged[..., 0])

    init, update = OPTIMIZERS[settings.optimizer]
    if state is None:
        state = init(theta)
    for batch in _batches(objective, settings, epoch):
        theta, state = update(theta, objective.gradient(theta, batch), state, alpha)
    return Snapshot(epoch, theta, state)


def _batches(
    objective: Objective, settings: TrainingSettings, epoch: int
) -> Iterator[tuple[Array, Array]]:
    x, y, size = objective.x, objective.y, settings.batch_size
    if size is None or size >= objective.m:
        yield x, y
        return
    # Seeded by the epoch, so that a resumed run shuffles as the unbroken one did.
    order = np.random.default_rng([settings.seed, epoch]).permutation(objective.m)
    x, y = x.take(order, axis=-1), y.take(order, axis=-1)
    for start in range(0, objective.m, size):
        yield x[..., start : start + size], y[..., start : start + size]


def has_diverged(
    cost: Any, train_cost: Any, start_cost: Any, start_train_cost: Any, factor: float = ENDS_ABOVE
) -> Any:
    """J is not finite, or has grown. J_train must have grown too: raising λ alone lifts J."""
    grown = (cost > factor * start_cost) & (train_cost > factor * start_train_cost)
    return grown | ~np.isfinite(cost)
