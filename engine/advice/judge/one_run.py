"""How far to trust one run's loss on some rows: its interval, and what guessing scores there."""

from dataclasses import replace

from ...arrays import Array
from ...training.run import Run
from .cross_validation import one_fold
from .estimates import estimate
from .guessing import guessing
from .scorecard import LossName, as_loss
from .scores import score_rows


def loss_interval(run: Run, rows: Array, name: LossName) -> tuple[float, float]:
    """The 95% interval, for rows that it was not trained on."""
    scores = score_rows(replace(run, status="finished"), run.dataset, rows)
    low, high = estimate(run.dataset, [scores], "cost" if name == "rms" else name).interval()
    return as_loss(low, name), as_loss(high, name)


def loss_of_guessing(run: Run, rows: Array, name: LossName) -> float:
    experiment = run.experiment.changed(scoring={"measure": "auto" if name == "rms" else name})
    guess = guessing(one_fold(experiment, run.dataset, run.split.train, rows))
    return as_loss(guess.level.value, name)
