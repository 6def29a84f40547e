"""Work that is done a slice at a time, so that no request holds the server for long.

Each errand has a thread, which runs only while somebody waits for it and sleeps in between, even
in the middle of an epoch. It must not use Streamlit. One that nobody asks for any more is dropped.
"""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, Future, wait
from typing import Any, TypeVar

from engine.training.pauses import before_pass

from . import cpu_queue

Result = TypeVar("Result")

SLICE_SECONDS = 0.015  # the longest that a click waits for somebody's frames
SLICES = 10  # for one request
PATIENCE_SECONDS = 20


class Unfinished(Exception):
    """Ask again."""


class PausableTask:
    def __init__(self, work: Callable[[], Any], seconds: float, patience: float) -> None:
        self._seconds, self._patience = seconds, patience
        self.outcome: Future[Any] = Future()
        self.is_dropped = False
        self._woken = threading.Condition()
        self._until = time.monotonic() + self._seconds
        threading.Thread(target=self._run, args=[work], name="pausable task", daemon=True).start()

    def run_a_slice(self) -> None:
        with self._woken:
            self._until = time.monotonic() + self._seconds
            self._woken.notify()
        if not wait([self.outcome], self._seconds).done or self.is_dropped:
            raise Unfinished

    def drop(self) -> None:
        with self._woken:
            self.is_dropped = True
            self._woken.notify()

    def _run(self, work: Callable[[], Any]) -> None:
        before_pass.set(self._wait_for_a_slice)
        try:
            self.outcome.set_result(work())
        except Exception as error:
            self.outcome.set_exception(error)

    def _wait_for_a_slice(self) -> None:
        with self._woken:
            while not self.is_dropped and time.monotonic() > self._until:
                if not self._woken.wait(self._patience):
                    self.is_dropped = True
        if self.is_dropped:
            raise CancelledError


class PausableTasks:
    def __init__(self) -> None:
        self._under_way: dict[Hashable, PausableTask] = {}
        self._asked: set[Hashable] = set()

    def result(self, key: Hashable, work: Callable[[], Result]) -> Result:
        """`work()`, started or carried on for a few slices. Raises Unfinished if it needs more."""
        if key not in self._under_way or self._under_way[key].is_dropped:
            self._under_way[key] = PausableTask(work, SLICE_SECONDS, PATIENCE_SECONDS)
        self._asked.add(key)
        for _ in range(SLICES):
            try:
                self._under_way[key].run_a_slice()
            except Unfinished:
                cpu_queue.let_clicks_pass()
            else:
                return self._under_way.pop(key).outcome.result()
        raise Unfinished

    def drop_the_rest(self) -> None:
        """Those that have not been asked for since the last call."""
        for key in self._under_way.keys() - self._asked:
            self._under_way.pop(key).drop()
        self._asked = set()
