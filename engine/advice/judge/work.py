"""The budgets of searches count multiplications, so that every machine tries the same models.

2 × 10⁹ take about a second.
"""

from math import ceil

from ...experiment import TrainingSettings
from ...model.network import Network
from ...training.optimizers import OPTIMIZERS

PER_STEP = 200_000  # Python's own share of a step
PER_UNIT = 20  # an activation and its slope


def per_row(network: Network) -> int:
    return network.weight_count + PER_UNIT * sum(network.sizes[1:])


def per_epoch(network: Network, settings: TrainingSettings, rows: int) -> int:
    if settings.optimizer not in OPTIMIZERS:  # float64, and a line search
        return 3 * (rows * per_row(network) + PER_STEP)
    return rows * per_row(network) + ceil(rows / (settings.batch_size or rows)) * PER_STEP
