"""How far to trust one run's loss on some rows: its interval, and what guessing scores there."""

import numpy as np

from ...arrays import Array
from ...measures import guessing_loss, positive_class
from ...training.run import Run
from .intervals import score_interval
from .resampling import estimate
from .scorecard import LossName, answers_on
from .trials import RowScores


def loss_interval(run: Run, rows: Array, name: LossName) -> tuple[float, float]:
    """The 95% interval, for rows that it was not trained on."""
    cost, error = run.row_scores(run.dataset.X[rows], run.dataset.y[rows])
    if name == "rms":
        low, high = score_interval(error, "cost")
        return low**0.5, high**0.5
    return estimate([RowScores(rows, cost, error, answers_on(run, rows))], name).interval()


def loss_of_guessing(run: Run, rows: Array, name: LossName) -> float:
    """Of the training mean, or of the class that does best as the only answer."""
    data = run.dataset
    if name == "rms":
        return float(np.sqrt(np.mean((data.y[rows] - data.y[run.split.train].mean()) ** 2)))
    counts = np.bincount(data.class_index[rows], minlength=len(data.classes))
    return guessing_loss(name, counts, positive_class(data))
