"""The processes that do long work, and the jobs that take turns in them.

A job has a turn only when somebody who waits for it asks for one. So it stands still as soon as
its owner stops it, leaves or loses the connection, and goes on from there if they come back.
"""

import itertools
import multiprocessing
import os
import pickle
import threading
import time
import weakref
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

import psutil

from engine.data.dataset import Dataset
from engine.experiment import Experiment

from . import worker_side

SIZE_VARIABLE = "THETALAB_WORKERS"
MOST_WORKERS = 4  # each takes about 200 MB
MOST_STARTS = 3  # a job that is lost this often is taken for the cause

_numbers = itertools.count()


class WorkerCrashed(Exception):
    """The job's process died, or ran out of memory."""


class WorkerJob:
    """`function(experiment, dataset, on_progress=..., **keywords)`. Many may wait for one job."""

    def __init__(
        self,
        function: Callable[..., Any],
        experiment: Experiment,
        dataset: Dataset,
        keywords: dict[str, Any],
    ) -> None:
        self.number = next(_numbers)
        self.order = function, experiment, dataset, keywords
        self.share: float | None = None  # until its first turn
        self.outcome: Future[Any] = Future()
        self.asked = time.monotonic()
        self.starts = 0
        self.worker: Worker | None = None
        self._turn: Future[None] | None = None
        self._lock = threading.Lock()

    def next_turn(self) -> Future[None]:
        with self._lock:
            self.asked = time.monotonic()
            if self._turn is None or (self._turn.done() and not self.outcome.done()):
                self.worker = self.worker or POOL.least_busy(self)
                self._turn = self.worker.queue(self)
            return self._turn

    def has_failed(self) -> bool:
        return self.outcome.done() and self.outcome.exception() is not None

    def place(self) -> int:
        """In its worker's queue, from 1."""
        line = list(self.worker.line) if self.worker else []
        return line.index(self.number) + 1 if self.number in line else 1


class Worker:
    """A pool of one process: in a larger pool, a crash would fail every job."""

    def __init__(self, is_a_process: bool) -> None:
        self.line: list[int] = []  # the numbers of the jobs that wait for a turn
        self.jobs: weakref.WeakValueDictionary[int, WorkerJob] = weakref.WeakValueDictionary()
        self._sent: set[int] = set()
        self._is_a_process = is_a_process
        self._process: ProcessPoolExecutor | None = None
        self._caller = ThreadPoolExecutor(1, "worker")  # one call at a time, in order

    def queue(self, job: WorkerJob) -> Future[None]:
        self.line.append(job.number)
        try:
            return self._caller.submit(self._give_turn, job)
        except RuntimeError:  # the server is shutting down
            self.line.remove(job.number)
            job.outcome.set_exception(WorkerCrashed())
            return job.outcome

    def load(self) -> int:
        """How many of its jobs somebody is waiting for."""
        recently = time.monotonic() - 5 * worker_side.TURN_SECONDS
        jobs = filter(None, (reference() for reference in self.jobs.valuerefs()))
        return sum(job.asked > recently and not job.outcome.done() for job in jobs)

    def tidy(self) -> Future[None] | None:
        try:
            return self._caller.submit(self._forget_the_unwanted)
        except RuntimeError:  # the server is shutting down
            return None

    def start(self) -> None:
        self._caller.submit(self._call, worker_side.forget, ())

    def close(self) -> None:
        self._caller.shutdown()
        if self._process:
            self._process.shutdown()

    def _give_turn(self, job: WorkerJob) -> None:
        try:
            self._forget_the_unwanted()
            answer = self._carry_on(job)
            if isinstance(answer, bytes):
                job.outcome.set_result(worker_side.unpack(answer, job.order[2]))
            else:
                job.share = answer
        except (BrokenProcessPool, MemoryError):
            job.outcome.set_exception(WorkerCrashed())
        except Exception as error:
            job.outcome.set_exception(error)
        finally:
            self.line.remove(job.number)

    def _carry_on(self, job: WorkerJob) -> float | bytes:
        answer = None
        if job.number in self._sent:
            answer = self._call(worker_side.take_turn, job.number, None)
        if answer is None:  # it is new, or it slept too long, or its process has been replaced
            job.starts += 1
            if job.starts > MOST_STARTS:
                raise WorkerCrashed
            order = pickle.dumps(job.order, pickle.HIGHEST_PROTOCOL)
            answer = self._call(worker_side.take_turn, job.number, order)
            self._sent.add(job.number)
        if isinstance(answer, bytes):
            self._sent.discard(job.number)
        return answer or 0.0

    def _forget_the_unwanted(self) -> None:
        if unwanted := {number for number in self._sent if number not in self.jobs}:
            self._sent -= unwanted
            self._call(worker_side.forget, unwanted)

    def _call(self, function: Callable[..., Any], *arguments: object) -> Any:
        if not self._is_a_process:
            return function(*arguments)
        try:
            call = (self._process or self._new_process()).submit(function, *arguments)
        except BrokenProcessPool:  # it died between two calls
            call = self._new_process().submit(function, *arguments)
        except RuntimeError as error:  # the server is shutting down
            raise WorkerCrashed from error
        return call.result()

    def _new_process(self) -> ProcessPoolExecutor:
        spawn = multiprocessing.get_context("spawn")  # a fork would hold every visitor's data
        self._process = ProcessPoolExecutor(1, spawn, worker_side.initialize)
        return self._process


class Pool:
    """Of size 0, it works in the server's own process. A process starts when first needed."""

    def __init__(self, size: int) -> None:
        self.workers = [Worker(is_a_process=size > 0) for _ in range(max(size, 1))]
        self._lock = threading.Lock()

    def least_busy(self, job: WorkerJob) -> Worker:
        with self._lock:
            worker = min(self.workers, key=Worker.load)
            worker.jobs[job.number] = job
        return worker


def usual_size() -> int:
    if (chosen := os.environ.get(SIZE_VARIABLE, "")).isdecimal():
        return int(chosen)
    allowed = getattr(psutil.Process(), "cpu_affinity", None)  # macOS has none
    return min(len(allowed()) if allowed else os.cpu_count() or 1, MOST_WORKERS)


POOL = Pool(usual_size())
