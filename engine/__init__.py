"""The maths of Theta Lab, in NumPy. Read `model/propagation.py`, then `training/loop.py`."""

from .data.dataset import Dataset
from .data_checks.check import check_data
from .diagnostics.curves import learning_curve, validation_curve
from .diagnostics.decomposition import bias_variance
from .diagnostics.diagnosis import diagnose
from .experiment import Experiment
from .files.tables import read_table
from .model.network import Network
from .own_weights import check_gradient, cost_and_gradient
from .training.run import train
from .tuning.search import tune

__all__ = [
    "Dataset",
    "Experiment",
    "Network",
    "bias_variance",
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
