"""A trained model's losses by every measure, so that runs can be compared without their weights."""

from collections.abc import Callable
from typing import Literal, NamedTuple, get_args

import numpy as np

from ...arrays import Array
from ...data.dataset import Dataset
from ...experiment import Experiment
from ...measures import Answers, ClassMeasure
from ...training.run import Run, train

LossName = ClassMeasure | Literal["rms"]
Losses = dict[LossName, float]


class Scorecard(NamedTuple):
    epoch: int
    diverged: bool
    train: Losses
    validation: Losses


def losses(run: Run, rows: Array) -> Losses:
    """The run's loss by every measure. Empty if there are no rows, or the outputs overflow."""
    data = run.dataset
    cost, error = run.score(data.X[rows], data.y[rows])
    if not np.isfinite([cost, error]).all():
        return {}
    if not data.is_classification:
        return {"rms": error**0.5}
    answers = answers_on(run, rows)
    found = {name: answers.loss(name) for name in get_args(ClassMeasure)}
    return {name: loss for name, loss in found.items() if np.isfinite(loss)}


def as_loss(level: float, name: str) -> float:
    """People quote a regression by its RMS error, and J is half of that squared."""
    return (2 * level) ** 0.5 if name in ("rms", "cost") else level


def answers_on(run: Run, rows: Array) -> Answers:
    data = run.dataset
    return Answers.of(data, rows, np.searchsorted(data.classes, run.predict(data.X[rows])))


def scorecard(run: Run) -> Scorecard:
    """The training and cross-validation losses. No test row is read."""
    parts = (losses(run, rows) for rows in (run.split.train, run.split.validation))
    return Scorecard(run.epoch, run.status == "diverged", *parts)


def train_and_score(
    experiment: Experiment, dataset: Dataset, on_progress: Callable[[float], None] | None = None
) -> Scorecard:
    return scorecard(train(experiment, dataset, on_progress=on_progress))
