"""A hidden layer narrow enough to plot, with its weights kept at every epoch of training."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..data.dataset import Dataset
from ..data.toy import make_toy
from ..experiment import Experiment
from ..training.run import Run, Trainer

EPOCHS = 400
POINTS = 160


class Pattern(NamedTuple):
    draw: Callable[[], Dataset]
    fewest_units: int  # that can part its classes


class HiddenHistory(NamedTuple):
    run: Run
    theta: Array  # a row for each epoch, from 0


def xor_corners() -> Dataset:
    """A cloud at each corner (±1, ±1). Two units can part these, but not whole quadrants."""
    corners = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (POINTS // 4, 1))
    X = 2 * corners - 1 + 0.22 * np.random.default_rng(0).standard_normal(corners.shape)
    return Dataset(X, corners[:, 0] ^ corners[:, 1])


def circles() -> Dataset:
    return make_toy("circles", noise=0).draw(POINTS, np.random.default_rng(0))


PATTERNS = {"xor": Pattern(xor_corners, 2), "circles": Pattern(circles, 3)}


def train_hidden_layer(pattern: str, units: int, activation: str, seed: int) -> HiddenHistory:
    """Adam on all the points. λ keeps the units from pressing them into the corners."""
    experiment = Experiment(
        data={"name": "own"},
        split={"validation": 0, "test": 0},
        features={"standardize": False},
        model={"hidden": [units], "activation": activation, "l2": 0.5},
        training={"epochs": EPOCHS, "seed": seed},
    )
    trainer = Trainer(experiment, PATTERNS[pattern].draw())
    snapshots, scores, stopped = trainer.advance(trainer.start, EPOCHS)
    theta = np.array([snapshot.theta for snapshot in (trainer.start, *snapshots)])
    run = trainer.result(theta[-1], np.concatenate([trainer.start_scores, scores]), stopped)
    return HiddenHistory(run, theta)
