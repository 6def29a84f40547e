"""Weights set by hand in the course of a run, and hidden units switched off.

An edit at epoch e changes the weights that epoch e ends with, and training carries on from those.
While a unit is off, the weights into it and out of it are 0. `Snapshot.parked` keeps their values.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ..arrays import Array
from ..model.network import Network
from ..model.objective import Objective
from .snapshot import Snapshot

Edits = Sequence[tuple[int, int, int, Any, Any]]  # as `experiment.WeightEdit`, in order of epoch


def in_use(network: Network, edits: Edits, epoch: int) -> Array:
    """A mask with an entry for each weight in θ. It is False for the units that are off."""
    mask = np.ones(network.weight_count, bool)
    matrices = network.roll(mask)
    latest = {(layer, i): j for at, layer, i, j, _ in edits if at <= epoch and j in ("off", "on")}
    for (layer, i), switch in latest.items():
        if switch == "off":
            matrices[layer - 1][i - 1, :] = matrices[layer][:, i] = False
    return mask


def with_edits(last: Snapshot, network: Network, edits: Edits, optimizer: str) -> Snapshot:
    """Apply to the snapshot `last` any edits that were made at its epoch."""
    now = [edit for edit in edits if edit[0] == last.epoch]
    if not now:
        return last
    theta = last.theta + last.parked
    for _, layer, i, j, value in now:
        if j == "all":
            network.roll(theta)[layer - 1][:] = value
        elif j not in ("off", "on"):
            network.roll(theta)[layer - 1][i - 1, j] = value
    mask = in_use(network, edits, last.epoch)
    # L-BFGS remembers the cost and the gradient at the old weights, so it must start afresh.
    state = None if optimizer == "lbfgs" else last.state
    # The normal equation has no steps to carry on with, so the edit stands.
    is_final = optimizer == "normal_equation" and last.converged
    return Snapshot(last.epoch, theta * mask, state, is_final, theta * ~mask)


class WithoutUnits:
    """An objective that sees the weights outside `mask` as 0, and has no gradient for them."""

    def __init__(self, objective: Objective, mask: Array) -> None:
        vars(self).update(vars(objective))
        self.whole, self.mask = objective, mask

    def backpropagate(self, theta: Array, x: Array, y: Array) -> tuple[Array, Array]:
        z, D = self.whole.backpropagate(theta * self.mask, x, y)
        return z, D * self.mask

    def cost_and_gradient(self, theta: Array) -> tuple[Array, Array]:
        cost, D = self.whole.cost_and_gradient(theta * self.mask)
        return cost, D * self.mask


def edited_epochs(
    loop: Callable[..., Iterator[Snapshot]], objective: Objective, settings: Any, last: Snapshot
) -> Iterator[Snapshot]:
    """Yield the epochs of `loop`, and start it again from the new weights after each edit."""
    network, edits = objective.network, settings.edits
    while True:
        mask, parked = in_use(network, edits, last.epoch), last.parked
        for step in loop(WithoutUnits(objective, mask), settings, last):
            step = step._replace(theta=step.theta * mask, parked=parked)
            yield (last := with_edits(step, network, edits, settings.optimizer))
            if last is not step:
                break
