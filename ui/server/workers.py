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


class Assignment:
    """`function(experiment, dataset, on_progress=..., **keywords)`. Many may wait for one task."""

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
        self.line: list[int] = []  # the numbers of the tasks that wait for a turn
        self.tasks: weakref.WeakValueDictionary[int, Assignment] = weakref.WeakValueDictionary()
        self._sent: set[int] = set()
        self._is_a_process = is_a_process
        self._process: ProcessPoolExecutor | None = None
        self._caller = ThreadPoolExecutor(1, "worker")  # one call at a time, in order

    def queue(self, task: Assignment) -> Future[None]:
        self.line.append(task.number)
        try:
            return self._caller.submit(self._give_turn, task)
        except RuntimeError:  # the server is shutting down
            self.line.remove(task.number)
            task.outcome.set_exception(WorkerCrashed())
            return task.outcome

    def load(self) -> int:
        """How many of its tasks somebody is waiting for."""
        recently = time.monotonic() - 5 * worker_side.TURN_SECONDS
        tasks = filter(None, (reference() for reference in self.tasks.valuerefs()))
        return sum(task.asked > recently and not task.outcome.done() for task in tasks)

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

    def _give_turn(self, task: Assignment) -> None:
        try:
            self._forget_the_unwanted()
            answer = self._carry_on(task)
            if isinstance(answer, bytes):
                task.outcome.set_result(worker_side.unpack(answer, task.order[2]))
            else:
                task.share = answer
        except (BrokenProcessPool, MemoryError):
            task.outcome.set_exception(WorkerCrashed())
        except Exception as error:
            task.outcome.set_exception(error)
        finally:
            self.line.remove(task.number)

    def _carry_on(self, task: Assignment) -> float | bytes:
        answer = None
        if task.number in self._sent:
            answer = self._call(worker_side.take_turn, task.number, None)
        if answer is None:  # it is new, or it slept too long, or its process has been replaced
            task.starts += 1
            if task.starts > MOST_STARTS:
                raise WorkerCrashed
            order = pickle.dumps(task.order, pickle.HIGHEST_PROTOCOL)
            answer = self._call(worker_side.take_turn, task.number, order)
            self._sent.add(task.number)
        if isinstance(answer, bytes):
            self._sent.discard(task.number)
        return answer or 0.0

    def _forget_the_unwanted(self) -> None:
        if unwanted := {number for number in self._sent if number not in self.tasks}:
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
        self._process = ProcessPoolExecutor(1, spawn, worker_side.settle_in)
        return self._process


class Pool:
    """Of size 0, it works in the server's own process. A process starts when first needed."""

    def __init__(self, size: int) -> None:
        self.workers = [Worker(is_a_process=size > 0) for _ in range(max(size, 1))]
        self._lock = threading.Lock()

    def least_busy(self, task: Assignment) -> Worker:
        with self._lock:
            worker = min(self.workers, key=Worker.load)
            worker.tasks[task.number] = task
        return worker


def usual_size() -> int:
    if (chosen := os.environ.get(SIZE_VARIABLE, "")).isdecimal():
        return int(chosen)
    allowed = getattr(psutil.Process(), "cpu_affinity", None)  # macOS has none
    return min(len(allowed()) if allowed else os.cpu_count() or 1, MOST_WORKERS)


POOL = Pool(usual_size())
