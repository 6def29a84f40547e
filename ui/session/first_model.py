"""A new table opens on linear or logistic regression, the model that any other has to beat."""

from contextlib import suppress

from engine.advice import time_estimates
from engine.advice.tuning.candidates import linear_model
from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.training.run import train

from ..server.cpu_queue import CpuSlot
from . import current_run, state

QUICK_SECONDS = 1  # it is trained in a callback, which can show no progress


def open_on(data: Dataset) -> None:
    """Start a linear model on `data`, with the same split. An InputError changes nothing."""
    moved = state.experiment().changed(data={"name": "own"}, features={"columns": None})
    experiment = linear_model(moved, data)
    state.use(experiment, data)
    if time_estimates.of_training(experiment, data).seconds < QUICK_SECONDS:
        with CpuSlot(), suppress(InputError):  # the page that needs the model says what is wrong
            current_run.restore(train(experiment, data))


def is_in_use() -> bool:
    experiment = state.experiment()
    return not experiment.features.columns and experiment == linear_model(
        experiment, state.dataset()
    )
