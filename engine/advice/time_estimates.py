"""About how long a run or a sweep will take, worked out before anything is trained."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from typing import NamedTuple

from ..data.dataset import Dataset
from ..experiment import Experiment
from ..training.setup import network_for
from .curves import capacity
from .curves.sweeps import subset_count
from .judge.cross_validation import CrossValidation, to_convergence
from .judge.parameters import Parameter, with_value
from .verdict.diagnosis import EXTRA_STEPS, Diagnosis, fresh_start
from .verdict.ranking import remedies_for
from .verdict.remedies import is_pointless, options_for

# Seconds on one core of a modest laptop.
PER_STEP_AND_LAYER = 35e-6  # Python's own overhead, which the fits of one stack share
PER_ROW_AND_WEIGHT = 0.15e-9
PER_ROW_AND_UNIT = 5e-9
PER_FEATURE_VALUE = 70e-9  # building, scaling and scoring the features
CACHED_VALUES = 500_000  # a pass over more than this waits for memory
MEMORY_FACTOR = 3
LBFGS_FACTOR = 4  # float64, and a line search
LINEAR_LBFGS_STEPS = 150  # a convex cost converges long before the limit


class TimeEstimate(NamedTuple):
    fits: int
    seconds: float


def of_training(experiment: Experiment, dataset: Dataset) -> TimeEstimate:
    """Every row counts, because a run scores its cross-validation rows as it goes."""
    return TimeEstimate(1, _seconds(dataset, experiment, 1, len(dataset)))


def of_variants(
    cv: CrossValidation, variants: Sequence[Experiment], repeats: int = 0, rows: int = 0
) -> TimeEstimate:
    """Unless told otherwise, each variant is fitted once to each fold's training rows."""
    repeats, rows = repeats or len(cv.folds), rows or cv.train_size
    seconds = sum(_seconds(cv.dataset, cv.as_trained(one), repeats, rows) for one in variants)
    return TimeEstimate(repeats * len(variants), seconds)


def of_values(
    cv: CrossValidation,
    parameter: Parameter,
    values: Sequence[float],
    repeats: int = 0,
    rows: int = 0,
) -> TimeEstimate:
    variants = [with_value(cv.experiment, parameter, value) for value in values]
    return of_variants(cv, variants, repeats, rows)


def of_sizes(cv: CrossValidation, sizes: Sequence[int], subsets: int) -> TimeEstimate:
    """With the doubling that the curve ends in: twice the rows of toy data, or else half the λ."""
    each = [
        of_variants(cv, [cv.experiment], len(cv.folds) * subset_count(cv, size, subsets), size)
        for size in sizes
    ]
    each.append(of_variants(cv, [cv.experiment], rows=cv.train_size * (2 if cv.dataset.toy else 1)))
    return TimeEstimate(*map(sum, zip(*each, strict=True)))


def of_grid(cv: CrossValidation, degrees: Sequence[float], l2s: Sequence[float]) -> TimeEstimate:
    return of_values(cv, "degree", degrees, repeats=len(l2s) * len(cv.folds))


def of_networks(cv: CrossValidation) -> TimeEstimate:
    small, large = (capacity.network(cv.experiment, h) for h in (capacity.SMALL, capacity.LARGE))
    return of_variants(cv, [small, large, *[large] * len(capacity.PENALTIES)])


def of_diagnosis(cv: CrossValidation) -> TimeEstimate:
    """Better training is tried only if the model underfits, so the longer stage sets the time."""
    own = of_variants(cv, [cv.experiment])
    further = to_convergence(cv.experiment, cv.dataset, EXTRA_STEPS)
    better = of_variants(replace(cv, converge=False), [further, fresh_start(cv.experiment)])
    as_set = of_variants(replace(cv, converge=False), [cv.experiment] * cv.replaces_training)
    return TimeEstimate(own.fits + as_set.fits, max(own.seconds, better.seconds) + as_set.seconds)


def of_remedies(cv: CrossValidation, diagnosis: Diagnosis) -> TimeEstimate:
    trained = [name for name in remedies_for(cv, diagnosis) if name != "other_threshold"]
    options = [options_for(name, cv) for name in trained if not is_pointless(cv, diagnosis, name)]
    return of_variants(cv, [one for some in options if isinstance(some, list) for one in some])


def _seconds(dataset: Dataset, experiment: Experiment, fits: int, rows: int) -> float:
    network, training = network_for(experiment, dataset), experiment.training
    features, *units = network.sizes
    setup = fits * (1e-3 + rows * features * PER_FEATURE_VALUE)
    if training.optimizer == "normal_equation":
        return setup + fits * (rows + 4 * features) * features**2 * 2 * PER_ROW_AND_WEIGHT
    per_row = network.weight_count * PER_ROW_AND_WEIGHT
    at_once = min(training.batch_size or rows, rows) * sum(units)
    slowdown = MEMORY_FACTOR if at_once > CACHED_VALUES else 1
    per_row += (sum(units) + features / 8) * PER_ROW_AND_UNIT * slowdown
    overhead = (len(units) + 1) * PER_STEP_AND_LAYER * ceil(fits / 10)
    if training.optimizer == "lbfgs":
        steps = training.epochs if len(units) > 1 else min(training.epochs, LINEAR_LBFGS_STEPS)
        return setup + steps * LBFGS_FACTOR * (overhead + fits * rows * per_row)
    batches = ceil(rows / (training.batch_size or rows))
    return setup + training.epochs * (batches * overhead + fits * rows * per_row)
