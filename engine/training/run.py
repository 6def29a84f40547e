"""Training one experiment, with its costs recorded at every epoch."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ..arrays import Array
from ..data.dataset import Dataset, Split
from ..data.named import data_for
from ..data.splits import split_rows
from ..experiment import Experiment
from ..model.objective import Objective
from .fitted import Model
from .loop import EXPLODES_ABOVE, Snapshot, Status, has_diverged, run_epoch
from .setup import training_arrays, untrained_model
from .stack import stack_height

SCORES = ("epoch", "objective", "train_cost", "validation_cost", "train_error", "validation_error")


@dataclass(frozen=True, eq=False, kw_only=True)
class Run(Model):
    experiment: Experiment = field(repr=False)
    dataset: Dataset = field(repr=False)
    split: Split = field(repr=False)
    scores: Array = field(repr=False)  # a row for each epoch from 0, a column for each of SCORES

    @property
    def epoch(self) -> int:
        return int(self.scores[-1, 0])

    @property
    def history(self) -> pd.DataFrame:
        """`objective` is J with its penalty. The other two costs leave it out."""
        return pd.DataFrame(self.scores[:, :4], columns=SCORES[:4]).astype({"epoch": int})


class Trainer:
    """An experiment's data and model, ready to step on from any snapshot."""

    def __init__(self, experiment: Experiment, dataset: Dataset | None = None) -> None:
        self.experiment = experiment
        self.dataset = data = data_for(experiment, dataset)
        self.split = train, validation, _ = split_rows(data, experiment.split)
        self.model = model = untrained_model(experiment, data, train)
        self._train = training_arrays(model, data, train)
        held_out = model.columns(data.X[validation], data.y[validation], model.theta.dtype)
        self._scored = [np.hstack(pair) for pair in zip(self._train, held_out, strict=True)]
        self._objectives: dict[float, Objective] = {}
        self.block = stack_height(model, len(train))
        self.start = Snapshot(0, model.theta)
        self.start_scores = self.score([self.start])

    def objective_at(self, epoch: int) -> Objective:
        _, l2 = self.experiment.rates_at(epoch)
        if l2 not in self._objectives:
            objective = Objective(self.model.network, *self._train, l2, self.experiment.model.l1)
            self._objectives = {l2: objective}
        return self._objectives[l2]

    @np.errstate(all="ignore")  # divergence is read from the scores
    def step(self, last: Snapshot) -> Snapshot:
        alpha, l2 = self.experiment.rates_at(last.epoch + 1)
        settings = self.experiment.training
        if settings.optimizer == "lbfgs" and l2 != self.experiment.rates_at(last.epoch)[1]:
            last = Snapshot(last.epoch, last.theta)  # what it learnt was about another cost
        return run_epoch(self.objective_at(last.epoch + 1), settings, alpha, last)

    def has_settled(self, last: Snapshot) -> bool:
        """It has converged, and no change of λ lies ahead to move the minimum."""
        if not last.converged:
            return False
        changes = [phase.until for phase in self.experiment.training.earlier]
        epochs = [last.epoch, *(until + 1 for until in changes if until >= last.epoch)]
        return len({self.experiment.rates_at(epoch)[1] for epoch in epochs}) == 1

    def advance(self, last: Snapshot, epochs: int) -> tuple[list[Snapshot], Array, Status | None]:
        """Up to `epochs` more snapshots, their scores, and a status if the run cannot go on."""
        snapshots: list[Snapshot] = []
        while len(snapshots) < epochs and not self.has_settled(last):
            last = self.step(last)
            snapshots.append(last)
        scores = self.score(snapshots)
        exploded = self.has_diverged(scores, EXPLODES_ABOVE)
        if exploded.any():
            first = int(exploded.argmax())
            kept = first + bool(np.isfinite(scores[first, :3]).all())
            return snapshots[:kept], scores[:kept], "diverged"
        return snapshots, scores, "converged" if self.has_settled(last) else None

    @np.errstate(all="ignore")
    def score(self, snapshots: list[Snapshot]) -> Array:
        """A row of SCORES for each snapshot. Scoring them as one stack makes history cheap."""
        epochs = [snapshot.epoch for snapshot in snapshots]
        theta = np.reshape([snapshot.theta for snapshot in snapshots], (-1, len(self.model.theta)))
        both = np.array(self.model.column_scores(theta, *self._scored))
        m, held_out = len(self.split.train), len(self.split.validation)
        train_cost, train_error = both[..., :m].sum(axis=-1) / m
        validation_cost, validation_error = both[..., m:].sum(axis=-1) / held_out  # NaN if none

        l2 = [self.experiment.rates_at(epoch)[1] for epoch in epochs]
        objective = Objective(self.model.network, *self._train, l2, self.experiment.model.l1)
        cost = train_cost + objective.penalty(theta).astype(float) * self.model.targets.cost_scale
        return np.array(
            [epochs, cost, train_cost, validation_cost, train_error, validation_error]
        ).T

    def has_diverged(self, scores: Array, *factor: float) -> Array:
        return has_diverged(scores[:, 1], scores[:, 2], *self.start_scores[0, 1:3], *factor)

    def result(self, theta: Array, scores: Array, stopped: Status | None) -> Run:
        status = stopped or ("diverged" if self.has_diverged(scores[-1:])[0] else "finished")
        return Run(
            **vars(replace(self.model, theta=theta, status=status)),
            experiment=self.experiment,
            dataset=self.dataset,
            split=self.split,
            scores=scores,
        )


def train(
    experiment: Experiment,
    dataset: Dataset | None = None,
    *,
    on_progress: Callable[[float], None] | None = None,
) -> Run:
    """Train on `dataset`, or on the data that the experiment names."""
    trainer = Trainer(experiment, dataset)
    epochs = experiment.training.epochs
    last, history = trainer.start, [trainer.start_scores]
    stopped: Status | None = None
    while last.epoch < epochs and not stopped:
        snapshots, scores, stopped = trainer.advance(last, min(trainer.block, epochs - last.epoch))
        history.append(scores)
        last = snapshots[-1] if snapshots else last
        if on_progress:
            on_progress(last.epoch / epochs)
    return trainer.result(last.theta, np.concatenate(history), stopped)
