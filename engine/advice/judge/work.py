"""What a fit costs, in seconds on one core of a modest laptop, and searches within a budget.

The seconds are worked out from the model's size, never timed, so that a search tries the same
models on any computer.
"""

from collections.abc import Sequence
from math import ceil

from ...data.dataset import Dataset
from ...errors import InputError
from ...experiment import Experiment
from ...training.setup import network_for
from .cross_validation import CrossValidation
from .parameters import is_allowed
from .progress import Progress
from .trials import Trial, ranked, run_trials

PER_STEP_AND_LAYER = 35e-6  # Python's own overhead, which the fits of one stack share
PER_ROW_AND_WEIGHT = 0.15e-9
PER_ROW_AND_UNIT = 5e-9
PER_FEATURE_VALUE = 70e-9  # building, scaling and scoring the features
CACHED_VALUES = 500_000  # a pass over more than this waits for memory
MEMORY_FACTOR = 3
LBFGS_FACTOR = 4  # float64, and a line search
LINEAR_LBFGS_STEPS = 150  # a convex cost converges long before the limit


def seconds(experiment: Experiment, dataset: Dataset, rows: int, fits: int = 1) -> float:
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


def rows_within(limit: float, experiment: Experiment, dataset: Dataset) -> int:
    """How many rows one fit can have, if they are to add at most `limit` seconds."""
    few, more = (seconds(experiment, dataset, rows) for rows in (100, 200))
    return int(100 * limit / (more - few))


class Search:
    """Tries experiments on the same folds, for as long as its budget of seconds lasts."""

    def __init__(self, cv: CrossValidation, budget: float) -> None:
        self.cv, self.budget = cv, budget
        self.tried: list[Trial] = []  # in order, without those that diverged
        self.skipped = 0  # because the budget had run out
        self.spent = 0.0  # as a share of the budget

    def attempt(
        self, experiments: Sequence[Experiment], on_progress: Progress, up_to: float = 1
    ) -> list[Trial]:
        """Try those that keep `spent` within `up_to`, and rank them. The first always runs."""
        taken = [self.cv.of(one) for one in experiments if self._take(one, up_to)]
        try:
            trials = run_trials(taken, on_progress)
        except InputError as error:
            if error.code == "overflow" and self.tried:  # a high power of a huge input
                return []
            raise
        sound = ranked(trials)
        self.tried += [trial for trial in trials if trial in sound]
        return sound

    def _take(self, experiment: Experiment, up_to: float) -> bool:
        cv = self.cv
        if not is_allowed(experiment, cv.dataset):
            return False
        share = seconds(experiment, cv.dataset, cv.train_size, len(cv.folds)) / self.budget
        if self.spent and self.spent + share > up_to:
            self.skipped += 1
            return False
        self.spent += share
        return True
