"""About how long training takes on one core of a modest laptop, from the sizes alone.

Nothing is timed, so a budget of these seconds gives the same result on every machine.
"""

from math import ceil

from ..experiment import TrainingSettings
from ..model.network import Network

PER_STEP_AND_LAYER = 35e-6  # Python's own overhead, which the fits of one stack share
PER_ROW_AND_WEIGHT = 0.15e-9
PER_ROW_AND_UNIT = 5e-9
PER_FEATURE_VALUE = 70e-9  # building, scaling and scoring the features
CACHED_VALUES = 500_000  # a pass over more than this waits for memory
MEMORY_FACTOR = 3
LBFGS_FACTOR = 4  # float64, and a line search
LINEAR_LBFGS_STEPS = 150  # a convex cost converges long before the limit


def seconds_per_row(network: Network, rows_at_once: int = 1) -> float:
    features, *units = network.sizes
    slowdown = MEMORY_FACTOR if rows_at_once * sum(units) > CACHED_VALUES else 1
    per_unit = (sum(units) + features / 8) * PER_ROW_AND_UNIT * slowdown
    return network.weight_count * PER_ROW_AND_WEIGHT + per_unit


def training_seconds(
    network: Network, training: TrainingSettings, rows: int, fits: int = 1
) -> float:
    features, *units = network.sizes
    setup = fits * (1e-3 + rows * features * PER_FEATURE_VALUE)
    if training.optimizer == "normal_equation":
        return setup + fits * (rows + 4 * features) * features**2 * 2 * PER_ROW_AND_WEIGHT
    batch = min(training.batch_size or rows, rows)
    arithmetic = fits * rows * seconds_per_row(network, batch)
    overhead = (len(units) + 1) * PER_STEP_AND_LAYER * ceil(fits / 10)
    if training.optimizer == "lbfgs":
        steps = training.epochs if len(units) > 1 else min(training.epochs, LINEAR_LBFGS_STEPS)
        return setup + steps * LBFGS_FACTOR * (overhead + arithmetic)
    return setup + training.epochs * (ceil(rows / batch) * overhead + arithmetic)
