"""Linear regression by Adam, on a target of any size.

Gradient descent's steps grow with y, because D does. Adam's are about α long whatever D is, so
they never reach a price of 300,000, and they leap over a length of 10⁻⁹. With `scale_to_target`,
θ₀ starts at the mean of y and α is counted in standard deviations of y. Adam then moves as it
would on a standardised y, while θ, J and both penalties stay in the user's units.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..arrays import Array
from ..experiment import TrainingSettings
from ..model.network import Network


def needs_target_scale(network: Network, optimizer: str) -> bool:
    return optimizer == "adam" and network.output == "linear" and len(network.sizes) == 2


def scales_to_target(network: Network, settings: TrainingSettings) -> bool:
    return settings.scale_to_target and needs_target_scale(network, settings.optimizer)


def in_units_of(y: Array, update: Callable[..., Any]) -> Callable[..., Any]:
    """The same update, with D and the step both counted in standard deviations of y."""
    unit = np.maximum(y.std(axis=-1), 1e-100)
    return lambda theta, D, state, alpha: update(theta, D / unit, state, alpha * unit)
