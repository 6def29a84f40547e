"""A run as the server remembers it: enough checkpoints to replay any epoch, in bounded memory."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np

from engine.arrays import Array
from engine.data.dataset import Dataset
from engine.experiment import Experiment
from engine.training.failures import Failure, find_failure
from engine.training.loop import Snapshot, Status
from engine.training.run import Run, Trainer

MAX_CHECKPOINTS = 64
CHECKPOINT_BYTES = 8_000_000
MAX_SCORE_ROWS = 5_001
CHUNK_BYTES = 1_000_000
CHUNK_SECONDS = 0.04


class Chunk(NamedTuple):
    """What follows epoch `after`."""

    after: int
    frames: list[Snapshot]
    scores: Array
    failure: Failure | None  # as of the last frame


class Recording:
    def __init__(self, experiment: Experiment, dataset: Dataset) -> None:
        self.id = uuid4().hex
        self.trainer = Trainer(experiment, dataset)
        self.playhead = 0
        self.scores = self.trainer.start_scores
        self.end: tuple[int, Status] | None = None  # where the run cannot go on, and why
        self._checkpoints = [self.trainer.start]
        self._cursor = self.trainer.start  # the latest snapshot worked on
        self._restored: Snapshot | None = None  # from a file: weights, but no optimiser state
        self._checkpoint_stride = self._score_stride = 1

    @property
    def experiment(self) -> Experiment:
        return self.trainer.experiment

    def everything(self) -> Chunk:
        """For a browser that has none of this run."""
        frames = {frame.epoch: frame for frame in (*self._checkpoints, self._at(self.playhead))}
        shown = [frames[epoch] for epoch in sorted(frames) if epoch <= self.playhead]
        return Chunk(-1, shown, self._scores_until(shown[-1]), self._failure(shown[-1]))

    def pull(self, after: int, count: int, stride: int = 1) -> Chunk:
        """Every `stride`th of the next `count` epochs, or as many as a short turn allows."""
        deadline = time.thread_time() + CHUNK_SECONDS
        last = self._replay(after, lambda: time.thread_time() > deadline)
        goal = min(after + count, self.end[0] if self.end else self.experiment.training.epochs)
        room = max(1, CHUNK_BYTES // last.theta.nbytes)
        frames: list[Snapshot] = []
        rows = [self.scores[:0]]
        while after <= last.epoch < goal and len(frames) < room:
            # Small blocks if each epoch has many steps, so that the deadline is noticed in time.
            block = 2 if self.experiment.training.batch_size else min(self.trainer.block, 30)
            snapshots, scores, status = self.trainer.advance(last, min(block, goal - last.epoch))
            frames += [snapshot for snapshot in snapshots if snapshot.epoch % stride == 0]
            rows.append(scores)
            self._remember(snapshots, scores)
            last = self._cursor = snapshots[-1] if snapshots else last
            if status:
                self.end = last.epoch, status
            if status or time.thread_time() > deadline:
                break
        if last.epoch > after and (not frames or frames[-1] is not last):
            frames.append(last)
        failure = self._failure(last) if last.epoch >= after else None
        return Chunk(after, frames, np.concatenate(rows), failure)

    def branch(self, epoch: int, learning_rate: float, l2: float) -> None:
        """Forget what came after `epoch`, and carry on from there with another α and λ."""
        experiment = self.experiment.branched(epoch, learning_rate, l2)
        self.trainer.experiment, self.end = experiment, None
        self._checkpoints = [kept for kept in self._checkpoints if kept.epoch <= epoch]
        self.scores = self.scores[self.scores[:, 0] <= epoch]
        if self._cursor.epoch > epoch:
            self._cursor = self._checkpoints[-1]
        if self._restored and self._restored.epoch > epoch:
            self._restored = None
        if epoch == 0:
            self.scores = self.trainer.start_scores = self.trainer.score([self.trainer.start])
            self._checkpoint_stride = self._score_stride = 1

    def stop_at(self, epochs: int) -> None:
        self.trainer.experiment = self.experiment.changed(training={"epochs": epochs})
        self.playhead = min(self.playhead, epochs)

    def restore(self, theta: Array, scores: Array) -> None:
        self.scores, self.playhead = scores, int(scores[-1, 0])
        self._restored = Snapshot(self.playhead, theta.astype(self.trainer.start.theta.dtype))

    def run_at_playhead(self, between_epochs: Callable[[], Any] = lambda: None) -> Run:
        """What `engine.train` gives for the run's own `experiment`, which ends at the playhead."""
        snapshot = self._at(self.playhead, between_epochs)
        stopped = self.end[1] if self.end and self.end[0] == snapshot.epoch else None
        run = self.trainer.result(snapshot.theta, self._scores_until(snapshot), stopped)
        ending_here = self.experiment.changed(training={"epochs": snapshot.epoch})
        return Run(**{**vars(run), "experiment": ending_here})

    def _at(self, epoch: int, between_epochs: Callable[[], Any] = lambda: None) -> Snapshot:
        if self._restored and self._restored.epoch == epoch:
            return self._restored
        return self._replay(epoch, between_epochs)

    def _replay(self, epoch: int, out_of_time: Callable[[], Any]) -> Snapshot:
        known = (kept for kept in (*self._checkpoints, self._cursor) if kept.epoch <= epoch)
        last = max(known, key=lambda kept: kept.epoch)
        while last.epoch < epoch and not out_of_time():
            last = self._cursor = self.trainer.step(last)
        return last

    def _scores_until(self, snapshot: Snapshot) -> Array:
        earlier = self.scores[self.scores[:, 0] < snapshot.epoch]
        return np.concatenate([earlier, self.trainer.score([snapshot])])

    def _failure(self, snapshot: Snapshot) -> Failure | None:
        return find_failure(self.trainer, snapshot, self.end == (snapshot.epoch, "diverged"))

    def _remember(self, snapshots: list[Snapshot], scores: Array) -> None:
        """When either store is full, every other entry goes, and new ones come half as often."""
        epochs = scores[:, 0]
        is_wanted = (epochs > self.scores[-1, 0]) & (epochs % self._score_stride == 0)
        self.scores = np.concatenate([self.scores, scores[is_wanted]])
        if len(self.scores) > MAX_SCORE_ROWS:
            self._score_stride *= 2
            self.scores = self.scores[self.scores[:, 0] % self._score_stride == 0]

        for snapshot in snapshots:
            is_new = snapshot.epoch > self._checkpoints[-1].epoch
            if is_new and snapshot.epoch % self._checkpoint_stride == 0:
                self._checkpoints.append(snapshot)
                if len(self._checkpoints) > self._capacity():
                    self._checkpoint_stride *= 2
                    self._checkpoints = [
                        kept
                        for kept in self._checkpoints
                        if kept.epoch % self._checkpoint_stride == 0
                    ]

    def _capacity(self) -> int:
        copies_of_theta = 22 if self.experiment.training.optimizer == "lbfgs" else 3
        fitting = CHECKPOINT_BYTES // (copies_of_theta * self._cursor.theta.nbytes)
        return min(max(fitting, 2), MAX_CHECKPOINTS)
