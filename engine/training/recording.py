"""A run that can be rewound and branched: checkpoints to replay from, in bounded memory."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import Array
from ..data.dataset import Dataset
from ..experiment import Experiment
from .divergence import Status
from .run import Run, Trainer
from .snapshot import Snapshot

MAX_CHECKPOINTS = 64
CHECKPOINT_BYTES = 8_000_000
MAX_SCORE_ROWS = 5_001


class Recording:
    def __init__(self, experiment: Experiment, dataset: Dataset) -> None:
        self.trainer = Trainer(experiment, dataset)
        self.scores = self.trainer.start_scores
        self.end: tuple[int, Status] | None = None  # where the run cannot go on, and why
        self.checkpoints = [self.trainer.start]
        self._cursor = self.trainer.start  # the latest snapshot worked on
        self._restored: Snapshot | None = None  # from a file: weights, but no optimiser state
        self._checkpoint_stride = self._score_stride = 1

    @property
    def experiment(self) -> Experiment:
        return self.trainer.experiment

    def advance(self, last: Snapshot, epochs: int) -> tuple[list[Snapshot], Array, Status | None]:
        """As `Trainer.advance`, and remembered."""
        snapshots, scores, status = self.trainer.advance(last, epochs)
        self._cursor = snapshots[-1] if snapshots else last
        self._keep_scores(scores)
        for snapshot in snapshots:
            self._keep_checkpoint(snapshot)
        if status:
            self.end = self._cursor.epoch, status
        return snapshots, scores, status

    def branch(self, epoch: int, learning_rate: float, l2: float) -> None:
        """Forget what came after `epoch`, and carry on from there with another α and λ."""
        experiment = self.experiment.branched(epoch, learning_rate, l2)
        self.trainer.experiment, self.end = experiment, None
        self.checkpoints = [kept for kept in self.checkpoints if kept.epoch <= epoch]
        self.scores = self.scores[self.scores["epoch"] <= epoch]
        if self._cursor.epoch > epoch:
            self._cursor = self.checkpoints[-1]
        if self._restored and self._restored.epoch > epoch:
            self._restored = None
        if epoch == 0:
            self.scores = self.trainer.start_scores = self.trainer.score([self.trainer.start])
            self._checkpoint_stride = self._score_stride = 1

    def restore(self, theta: Array, scores: Array) -> None:
        self.scores, dtype = scores, self.trainer.start.theta.dtype
        self._restored = Snapshot(int(scores["epoch"][-1]), theta.astype(dtype))

    def run_at(self, epoch: int, between_epochs: Callable[[], Any] = lambda: None) -> Run:
        """What `engine.train` gives for the run's own `experiment`, which ends at `epoch`."""
        snapshot = self.snapshot_at(epoch, between_epochs)
        stopped = self.end[1] if self.end and self.end[0] == snapshot.epoch else None
        run = self.trainer.result(snapshot.theta, self.scores_until(snapshot), stopped)
        return replace(run, experiment=self.experiment.changed(training={"epochs": snapshot.epoch}))

    def snapshot_at(self, epoch: int, between_epochs: Callable[[], Any] = lambda: None) -> Snapshot:
        if self._restored and self._restored.epoch == epoch:
            return self._restored
        return self.replay(epoch, between_epochs)

    @np.errstate(all="ignore")
    def replay(self, epoch: int, out_of_time: Callable[[], Any]) -> Snapshot:
        """From the nearest checkpoint to `epoch`, or as near as the time allows."""
        known = (kept for kept in (*self.checkpoints, self._cursor) if kept.epoch <= epoch)
        last = max(known, key=lambda kept: kept.epoch)
        later = self.trainer.snapshots_after(last)
        while last.epoch < epoch and not self.trainer.has_settled(last) and not out_of_time():
            last = self._cursor = next(later)
        return last

    def scores_until(self, snapshot: Snapshot) -> Array:
        earlier = self.scores[self.scores["epoch"] < snapshot.epoch]
        return np.concatenate([earlier, self.trainer.score([snapshot])])

    # When either store is full, every other entry goes, and new ones come half as often.

    def _keep_scores(self, scores: Array) -> None:
        epochs = scores["epoch"]
        is_wanted = (epochs > self.scores["epoch"][-1]) & (epochs % self._score_stride == 0)
        self.scores = np.concatenate([self.scores, scores[is_wanted]])
        if len(self.scores) > MAX_SCORE_ROWS:
            self._score_stride *= 2
            self.scores = self.scores[self.scores["epoch"] % self._score_stride == 0]

    def _keep_checkpoint(self, snapshot: Snapshot) -> None:
        if snapshot.epoch <= self.checkpoints[-1].epoch or snapshot.epoch % self._checkpoint_stride:
            return
        self.checkpoints.append(snapshot)
        copies_of_theta = 22 if self.experiment.training.optimizer == "lbfgs" else 3
        fitting = CHECKPOINT_BYTES // (copies_of_theta * snapshot.theta.nbytes)
        if len(self.checkpoints) > min(max(fitting, 2), MAX_CHECKPOINTS):
            stride = self._checkpoint_stride = 2 * self._checkpoint_stride
            self.checkpoints = [kept for kept in self.checkpoints if kept.epoch % stride == 0]
