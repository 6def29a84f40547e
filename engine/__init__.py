"""The maths of Theta Lab, in NumPy. Start reading at `model/propagation.py`."""

from .data.dataset import Dataset
from .experiment import Experiment
from .model.gradient_check import check_gradient
from .model.network import Network
from .model.objective import cost_and_gradient
from .training.run import train

__all__ = ["Dataset", "Experiment", "Network", "check_gradient", "cost_and_gradient", "train"]
