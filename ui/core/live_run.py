"""A recording with a playhead, which hands the browser its frames a chunk at a time."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np

from engine.arrays import Array
from engine.data.dataset import Dataset
from engine.experiment import Experiment
from engine.training.failures import Failure, find_failure
from engine.training.recording import Recording
from engine.training.run import Run
from engine.training.snapshot import Snapshot
from engine.training.trend import LONGEST_STRETCH, Trend, trends

CHUNK_BYTES = 1_000_000
CHUNK_SECONDS = 0.04


class Chunk(NamedTuple):
    """What follows epoch `after`."""

    after: int
    frames: list[Snapshot]
    scores: Array
    trends: list[Trend]  # one for each frame
    failure: Failure | None  # as of the last frame


class LiveRun(Recording):
    def __init__(self, experiment: Experiment, dataset: Dataset) -> None:
        super().__init__(experiment, dataset)
        self.id = uuid4().hex
        self.playhead = 0
        self._recent = self.scores  # of every epoch, which a long recording does not keep

    def everything(self) -> Chunk:
        """For a browser that has none of this run."""
        frames = {
            frame.epoch: frame for frame in (*self.checkpoints, self.snapshot_at(self.playhead))
        }
        shown = [frames[epoch] for epoch in sorted(frames) if epoch <= self.playhead]
        scores = self.scores_until(shown[-1])
        found = trends(scores, [frame.epoch for frame in shown])
        return Chunk(-1, shown, scores, found, self._failure(shown[-1]))

    def pull(self, after: int, count: int, stride: int = 1) -> Chunk:
        """Every `stride`th of the next `count` epochs, or as many as a short turn allows."""
        deadline = time.thread_time() + CHUNK_SECONDS
        last = self.replay(after, lambda: time.thread_time() > deadline)
        goal = min(after + count, self.end[0] if self.end else self.experiment.training.epochs)
        room = max(1, CHUNK_BYTES // last.theta.nbytes)
        frames: list[Snapshot] = []
        rows = [self.scores[:0]]
        while after <= last.epoch < goal and len(frames) < room:
            # Small blocks if each epoch has many steps, so that the deadline is noticed in time.
            block = 2 if self.experiment.training.batch_size else min(self.trainer.block, 30)
            snapshots, scores, status = self.advance(last, min(block, goal - last.epoch))
            frames += [snapshot for snapshot in snapshots if snapshot.epoch % stride == 0]
            rows.append(scores)
            last = snapshots[-1] if snapshots else last
            if status or time.thread_time() > deadline:
                break
        if last.epoch > after and (not frames or frames[-1] is not last):
            frames.append(last)
        failure = self._failure(last) if last.epoch >= after else None
        scores = np.concatenate(rows)
        return Chunk(after, frames, scores, self._trends(after, frames, scores), failure)

    def stop_at(self, epochs: int) -> None:
        self.trainer.experiment = self.experiment.changed(training={"epochs": epochs})
        self.playhead = min(self.playhead, epochs)

    def restore(self, theta: Array, scores: Array) -> None:
        super().restore(theta, scores)
        self.playhead = int(scores["epoch"][-1])

    def run_at_playhead(self, between_epochs: Callable[[], Any] = lambda: None) -> Run:
        return self.run_at(self.playhead, between_epochs)

    def _trends(self, after: int, frames: list[Snapshot], scores: Array) -> list[Trend]:
        recent = np.concatenate([self._recent[self._recent["epoch"] <= after], scores])
        self._recent = recent[-2 * LONGEST_STRETCH :].copy()
        known = np.concatenate([recent, self.scores])
        _, in_order = np.unique(known["epoch"], return_index=True)
        return trends(known[in_order], [frame.epoch for frame in frames])

    def _failure(self, snapshot: Snapshot) -> Failure | None:
        return find_failure(self.trainer, snapshot, self.end == (snapshot.epoch, "diverged"))
