"""About how long a sweep will take, worked out before anything is trained."""

from collections.abc import Iterable
from math import ceil

from ..experiment import Experiment
from ..training.setup import network_for
from .study import Study

# Seconds on one core of a modest laptop.
PER_STEP_AND_LAYER = 25e-6  # Python's own overhead, which the fits of one stack share
PER_ROW_AND_WEIGHT = 0.12e-9
PER_ROW_AND_UNIT = 4e-9
PER_FEATURE_VALUE = 50e-9  # building, scaling and scoring the features
LBFGS_FACTOR = 3  # float64, and a line search
LINEAR_LBFGS_STEPS = 150  # a convex cost converges long before the limit


def seconds(study: Study, variants: Iterable[Experiment], fits: int, rows: int) -> float:
    """For `fits` fits of each variant, on `rows` rows each."""
    return sum(_seconds(study, study.as_trained(variant), fits, rows) for variant in variants)


def _seconds(study: Study, experiment: Experiment, fits: int, rows: int) -> float:
    network, training = network_for(experiment, study.dataset), experiment.training
    features, *units = network.sizes
    setup = fits * (1e-3 + rows * features * PER_FEATURE_VALUE)
    if training.optimizer == "normal_equation":
        return setup + fits * (rows + 4 * features) * features**2 * 2 * PER_ROW_AND_WEIGHT
    per_row = network.weight_count * PER_ROW_AND_WEIGHT
    per_row += (sum(units) + features / 5) * PER_ROW_AND_UNIT
    overhead = (len(units) + 1) * PER_STEP_AND_LAYER * ceil(fits / 10)
    if training.optimizer == "lbfgs":
        steps = training.epochs if len(units) > 1 else min(training.epochs, LINEAR_LBFGS_STEPS)
        return setup + steps * LBFGS_FACTOR * (overhead + fits * rows * per_row)
    batches = ceil(rows / (training.batch_size or rows))
    return setup + training.epochs * (batches * overhead + fits * rows * per_row)
