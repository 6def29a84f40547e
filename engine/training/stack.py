"""Many fits at once. Those of one shape train together, along a leading axis of every array."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from math import ceil
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..data.dataset import Dataset
from ..experiment import Experiment
from .divergence import Status, has_diverged
from .fitted import Model
from .loop import LOOPS
from .parts import ObjectiveInParts
from .setup import network_for, training_arrays, untrained_model
from .snapshot import Snapshot

# A stack is fastest while one pass over it stays in the processor's cache.
STACK_BYTES = 1_300_000


class Fit(NamedTuple):
    """Train `experiment` on these rows. Its split and mid-run changes play no part."""

    experiment: Experiment
    dataset: Dataset
    rows: Array


def stack_height(model: Model, rows: int) -> int:
    inputs, *units = model.network.sizes
    values = inputs // 8 + sum(units) + 2  # the inputs are only read, so they count for less
    per_model = (rows * values + len(model.theta)) * model.theta.itemsize
    return max(1, min(STACK_BYTES // per_model, 256))


def fit_many(
    fits: Sequence[Fit], on_progress: Callable[[float], None] | None = None
) -> list[Model]:
    """A model for each fit, in order. One that diverges does not disturb the others.

    `on_progress` is called after every epoch with the share done. It may raise, to give up.
    """
    models: dict[int, Model] = {}

    def report(share_of_stack: float) -> None:
        if on_progress:
            on_progress((len(models) + share_of_stack * len(stack)) / len(fits))

    for stack in _stacks(fits):
        models |= zip(stack, _train_stack([fits[i] for i in stack], report), strict=True)
    return [models[i] for i in range(len(fits))]


def _stacks(fits: Sequence[Fit]) -> Iterator[list[int]]:
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for i, (experiment, dataset, rows) in enumerate(fits):
        network = network_for(experiment, dataset)
        kind = experiment.model.l1 > 0, experiment.model.class_weights
        groups[network, len(rows), experiment.training, kind].append(i)
    for group in groups.values():
        first = fits[group[0]]
        height = stack_height(untrained_model(*first), len(first.rows))
        for stack in np.array_split(group, ceil(len(group) / height)):
            yield stack.tolist()


def _train_stack(fits: list[Fit], report: Callable[[float], None]) -> list[Model]:
    models = [untrained_model(*fit) for fit in fits]
    arrays = [
        training_arrays(m, fit.dataset, fit.rows) for m, fit in zip(models, fits, strict=True)
    ]
    weights = [model.class_weights for model in models if model.class_weights is not None]
    objective = ObjectiveInParts(
        models[0].network,
        np.stack([x for x, _ in arrays]),
        np.stack([y for _, y in arrays]),
        l2=[fit.experiment.model.l2 for fit in fits],
        l1=[fit.experiment.model.l1 for fit in fits],
        class_weights=np.stack(weights) if weights else None,
    )
    start = np.stack([model.theta for model in models])
    settings = fits[0].experiment.training

    def costs(theta: Array) -> dict[str, Array]:
        loss = objective.mean_loss(objective.output_z(theta))
        return {"train_cost": loss, "objective": loss + objective.penalty(theta)}

    last = Snapshot(0, start)
    with np.errstate(all="ignore"):
        epochs = LOOPS[settings.optimizer](objective, settings, last)
        for last in islice(epochs, settings.epochs):
            report(last.epoch / settings.epochs)
            if np.all(last.converged):
                break
        final = costs(last.theta)
        diverged = has_diverged(final, costs(start))
    # No history is kept here, so the only weights known to be finite are the starting ones.
    theta = np.where(np.isfinite(final["objective"])[:, None], last.theta, start)
    converged = np.broadcast_to(last.converged, len(fits))

    def status(i: int) -> Status:
        return "diverged" if diverged[i] else "converged" if converged[i] else "finished"

    return [replace(model, theta=theta[i], status=status(i)) for i, model in enumerate(models)]
