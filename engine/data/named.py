"""From an experiment's data settings to the data."""

from functools import lru_cache

import numpy as np

from ..errors import InputError
from ..experiment import DataSettings, Experiment
from .dataset import Dataset
from .real import CREDITS, load_real
from .toy import make_toy


@lru_cache(maxsize=64)
def load(settings: DataSettings) -> Dataset:
    if settings.name == "own":
        raise InputError("no_own_data", 'data.name is "own", so a Dataset must be passed too')
    if settings.name in CREDITS:
        return load_real(settings.name)
    toy = make_toy(settings.name, settings.noise, settings.classes)
    return toy.draw(settings.size, np.random.default_rng(settings.seed))


def data_for(experiment: Experiment, dataset: Dataset | None = None) -> Dataset:
    return load(experiment.data) if dataset is None else dataset
