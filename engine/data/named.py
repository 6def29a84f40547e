"""Loads the built-in data set that an experiment names."""

from functools import lru_cache

import numpy as np
import pandas as pd

from ..errors import InputError, invalid_setting
from ..experiment import DataSettings, Experiment
from .dataset import Dataset
from .points import with_points
from .real import CREDITS, load_real
from .toy import make_toy


def load(settings: DataSettings) -> Dataset:
    return _edited(settings) if settings.points else _unedited(settings)


@lru_cache(maxsize=32)  # a cache of its own, so that dragging a point evicts nobody's data
def _edited(settings: DataSettings) -> Dataset:
    original = _unedited(settings.model_copy(update={"points": ()}))
    if original.toy is None:
        raise invalid_setting("data.points", len(settings.points), "empty, except for toy data")
    return with_points(original, settings.points)


@lru_cache(maxsize=64)
def _unedited(settings: DataSettings) -> Dataset:
    if settings.name == "own":
        raise InputError("no_own_data", 'data.name is "own", so a Dataset must be passed too')
    if settings.name in CREDITS:
        return load_real(settings.name)
    toy = make_toy(settings.name, settings.noise, settings.classes)
    return toy.draw(settings.size, np.random.default_rng(settings.seed))


def data_for(experiment: Experiment, dataset: Dataset | None = None) -> Dataset:
    """The data to use. Public functions call this first, so it explains common wrong arguments."""
    if not isinstance(experiment, Experiment):
        raise ValueError(
            f"the first argument must be an Experiment, not {type(experiment).__name__}: write "
            "train(Experiment(), Dataset(X, y)), or Classifier().fit(X, y) or Regressor().fit(X, y)"
        )
    if not isinstance(dataset, Dataset | None):
        how = "Dataset(X, y)"
        if isinstance(dataset, pd.DataFrame) or hasattr(dataset, "to_dataset"):
            table = "table" if hasattr(type(dataset), "to_dataset") else "read_table(frame)"
            how = f'{table}.to_dataset(target="the column to predict")'
        raise ValueError(f"the data must be a Dataset, not {type(dataset).__name__}: write {how}")
    return load(experiment.data) if dataset is None else dataset
