"""The maths of Theta Lab, in NumPy. Read `model/propagation.py`, then `training/loop.py`.

The examples in the docstrings all start from this:

>>> import numpy as np, pandas as pd
>>> from thetalab import engine
>>> X = np.random.default_rng(0).normal(size=(120, 2))
>>> y = np.where(X[:, 0] > 0, "right", "left")
>>> frame = pd.DataFrame(X, columns=["u", "v"])
>>> frame = frame.assign(colour=["red", "green", "blue"] * 40, price=100 + 9 * frame.v, side=y)
>>> dataset = engine.read_table(frame).to_dataset(target="side", inputs=["u", "v", "colour"])
>>> experiment = engine.Experiment(model={"hidden": [8]}, training={"epochs": 100})
>>> run = engine.train(experiment, dataset)
"""

from typing import TYPE_CHECKING

from .advice.curves.decomposition import bias_variance
from .advice.curves.sweeps import learning_curve, validation_curve
from .advice.tuning.search import tune
from .advice.verdict.diagnosis import diagnose
from .data.dataset import Dataset
from .data_checks.check import check_data
from .experiment import Experiment
from .files.tables import read_table
from .model.network import Network
from .own_weights import check_gradient, cost_and_gradient
from .training.run import train
from .tutor.check import check_code

if TYPE_CHECKING:
    from .estimators import Classifier, Regressor

__all__ = [
    "Classifier",
    "Dataset",
    "Experiment",
    "Network",
    "Regressor",
    "bias_variance",
    "check_code",
    "check_data",
    "check_gradient",
    "cost_and_gradient",
    "diagnose",
    "learning_curve",
    "read_table",
    "train",
    "tune",
    "validation_curve",
]


def __getattr__(name: str) -> type:
    """The estimators load when first asked for: scikit-learn takes a second to import."""
    if name not in ("Classifier", "Regressor"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import estimators

    return getattr(estimators, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
