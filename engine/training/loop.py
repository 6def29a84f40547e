"""The training loop, for one model or a stack. It goes on for as long as its caller asks."""

from collections.abc import Callable, Iterator
from itertools import count

import numpy as np

from ..arrays import Array
from ..experiment import TrainingSettings
from ..model.objective import Objective
from .lbfgs import lbfgs
from .least_squares import normal_equation
from .optimizers import OPTIMIZERS
from .snapshot import Snapshot
from .target_scale import in_units_of, scales_to_target


def descend(objective: Objective, settings: TrainingSettings, last: Snapshot) -> Iterator[Snapshot]:
    """For each batch of each epoch: find the gradient D, and step against it."""
    init, update = OPTIMIZERS[settings.optimizer]
    if scales_to_target(objective.network, settings):
        update = in_units_of(objective.y, update)
    theta, state = last.theta, init(last.theta) if last.state is None else last.state
    for epoch in count(last.epoch + 1):
        for x, y in batches(objective, settings, epoch):
            _, D = objective.backpropagate(theta, x, y)
            theta, state = update(theta, D, state, settings.learning_rate)
        yield Snapshot(epoch, theta, state)


def batches(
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


# L-BFGS and the normal equation need no α and no batches, so they have loops of their own.
LOOPS: dict[str, Callable[[Objective, TrainingSettings, Snapshot], Iterator[Snapshot]]] = {
    "gd": descend,
    "momentum": descend,
    "adam": descend,
    "lbfgs": lbfgs,
    "normal_equation": normal_equation,
}
