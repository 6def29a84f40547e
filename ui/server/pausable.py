"""Work that can be paused part way, even in the middle of an epoch.

Each task has a thread, which runs only while somebody waits for it. The thread pauses in the
engine's `before_pass` hook. A task must not use Streamlit.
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
IDLE_SECONDS = 20


class Unfinished(Exception):
    """The work needs more time. Ask again, and it goes on from where it paused."""


class PausableTask:
    """`work()`, which cancels itself if it is left paused for `idle_seconds`."""

    def __init__(self, work: Callable[[], Any], idle_seconds: float) -> None:
        self.future: Future[Any] = Future()
        self.is_cancelled = False
        self._idle_seconds = idle_seconds
        self._woken = threading.Condition()
        self._runs_until = 0.0
        threading.Thread(target=self._run, args=[work], name="pausable", daemon=True).start()

    def run_for(self, seconds: float) -> bool:
        """Whether it has finished."""
        with self._woken:
            self._runs_until = time.monotonic() + seconds
            self._woken.notify()
        return bool(wait([self.future], seconds).done) and not self.is_cancelled

    def cancel(self) -> None:
        with self._woken:
            self.is_cancelled = True
            self._woken.notify()

    def _run(self, work: Callable[[], Any]) -> None:
        before_pass.set(self._pause_if_out_of_time)
        try:
            self.future.set_result(work())
        except Exception as error:
            self.future.set_exception(error)

    def _pause_if_out_of_time(self) -> None:
        with self._woken:
            while not self.is_cancelled and time.monotonic() > self._runs_until:
                if not self._woken.wait(self._idle_seconds):
                    self.is_cancelled = True
        if self.is_cancelled:
            raise CancelledError


class PausableTasks:
    """One visitor's unfinished work for the live view."""

    def __init__(self) -> None:
        self._tasks: dict[Hashable, PausableTask] = {}
        self._asked: set[Hashable] = set()

    def result(self, key: Hashable, work: Callable[[], Result]) -> Result:
        """Start or resume `work()` for a few time slices. Raises Unfinished if it needs more."""
        if key not in self._tasks or self._tasks[key].is_cancelled:
            self._tasks[key] = PausableTask(work, IDLE_SECONDS)
        self._asked.add(key)
        for _ in range(SLICES):
            if self._tasks[key].run_for(SLICE_SECONDS):
                return self._tasks.pop(key).future.result()
            cpu_queue.let_clicks_pass()
        raise Unfinished

    def cancel_the_rest(self) -> None:
        """Cancel the tasks that have not been asked for since the last call."""
        for key in self._tasks.keys() - self._asked:
            self._tasks.pop(key).cancel()
        self._asked = set()
