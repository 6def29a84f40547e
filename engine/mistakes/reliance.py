"""Which inputs a model relies on: shuffle one among the held-out rows, and see the loss rise.

scikit-learn does the shuffling. It is imported when first needed, because it takes about a second.
"""

from collections.abc import Callable
from itertools import count
from typing import Literal, NamedTuple

import numpy as np

from .. import measures
from ..arrays import Array
from ..data.dataset import Dataset
from ..data.features import chosen_columns
from ..data.splits import stratified_order
from ..experiment import Experiment
from ..training.run import Run, Trainer
from .held_out import FALSE_ALARMS, held_out_answers, predictions

SHUFFLES = 20
# Rows are sampled so that all the passes together handle about this many values.
MOST_VALUES = 200_000_000
FEWEST_ROWS = 200


class InputReliance(NamedTuple):
    name: str
    features: list[int]  # its columns of X
    rise: float  # in the loss, averaged over the shuffles
    margin: float  # the rise that chance could give
    is_flagged: bool


class Reliance(NamedTuple):
    measure: measures.ClassMeasure | Literal["absolute_error"]
    loss: float  # with nothing shuffled
    rows: int
    inputs: list[InputReliance]  # the greatest rise first


def reliance(run: Run, on_progress: Callable[[float], None] | None = None) -> Reliance:
    from sklearn.dummy import DummyRegressor
    from sklearn.inspection import permutation_importance

    data, inputs = run.dataset, _inputs_in_use(run)
    rows, passes = _sample(run, len(inputs)), count(1)
    X, chosen = data.X[rows], measures.measure_for(run.experiment, data).measure

    def loss(X: Array) -> float:
        predicted = predictions(run, X)
        if chosen == "cost":
            return float(np.abs(data.y[rows] - predicted).mean())
        return measures.Answers.of(data, rows, predicted).loss(chosen)

    # scikit-learn shuffles single columns. So it gets a column of row numbers for each input, and
    # all the one-hot features of a text column follow their one column of row numbers.
    in_order = np.tile(np.arange(len(rows))[:, None], len(inputs))
    features = list(inputs.values())

    def score(_: object, donors: Array, __: object) -> float:
        if on_progress:
            on_progress(next(passes) / (len(inputs) * SHUFFLES + 1))
        shuffled = X.copy()
        for i in np.flatnonzero((donors != in_order).any(axis=0)):
            shuffled[:, features[i]] = X[donors[:, [i]], features[i]]
        return -loss(shuffled)

    rises = permutation_importance(
        DummyRegressor(), in_order, None, scoring=score, n_repeats=SHUFFLES, random_state=0
    ).importances
    answers = held_out_answers(run)
    margins = answers.inflation(answers.errors) * _margins(rises)
    found = [
        InputReliance(name, columns, float(rise), float(margin), bool(rise > margin))
        for (name, columns), rise, margin in zip(
            inputs.items(), rises.mean(axis=1), margins, strict=True
        )
    ]
    measure = "absolute_error" if chosen == "cost" else chosen
    return Reliance(measure, loss(X), len(rows), sorted(found, key=lambda each: -each.rise))


def reliance_at(
    experiment: Experiment,
    dataset: Dataset,
    *,
    theta: bytes,
    on_progress: Callable[[float], None] | None = None,
) -> Reliance:
    """`reliance` for a worker process, which is sent the float64 weights instead of the run."""
    trainer = Trainer(experiment, dataset)
    return reliance(trainer.result(np.frombuffer(theta), trainer.start_scores, None), on_progress)


def _margins(rises: Array) -> Array:
    """The rise that chance could give. A useless input's true order is just one more shuffle.

    So the true order must fall outside the shuffles' prediction interval, which is widened for the
    number of inputs (Bonferroni's correction).
    """
    from scipy.stats import t

    inputs, n = rises.shape
    return t.isf(FALSE_ALARMS / inputs, n - 1) * rises.std(axis=1, ddof=1) * np.sqrt(1 + 1 / n)


def _inputs_in_use(run: Run) -> dict[str, list[int]]:
    data = run.dataset
    used = set(chosen_columns(run.experiment.features, data.X.shape[1]))
    return {name: each for name, each in data.features_by_column.items() if used & set(each)}


def _sample(run: Run, inputs: int) -> Array:
    rows = held_out_answers(run).rows
    per_row = run.dataset.X.shape[1] + sum(run.network.sizes)
    most = max(FEWEST_ROWS, MOST_VALUES // (inputs * SHUFFLES * per_row))
    if len(rows) <= most:
        return rows
    return stratified_order(run.dataset, rows, np.random.default_rng(0))[:most]
