"""In the server's own process, one visitor's code runs at a time, and clicks go first.

NumPy releases Python's global interpreter lock at almost every call. With other threads busy,
getting it back takes milliseconds, so thirty threads at once do far less than thirty in turn.
"""

import threading
import time
from bisect import insort
from collections.abc import Iterator
from contextlib import contextmanager

# Each kind of work is due this many seconds after it is asked for, and the earliest due goes first.
# Frames can wait longest, because a player asks for them ahead of time and never stops asking.
CLICK, REST_OF_PAGE, FRAMES = 0.0, 1.0, 30.0
LONGEST_SECONDS = 0.3  # after this, the next turn starts even if the present one has not ended
ROUND_SECONDS = 2.0  # of training, shared among all who wait for frames


class _PriorityLock:
    def __init__(self) -> None:
        self.waiting: list[tuple[float, threading.Condition]] = []  # in order of when each is due
        self._lock = threading.RLock()
        self._holder: int | None = None  # a thread's id
        self._expires = 0.0

    def acquire(self, due: float) -> None:
        woken = threading.Condition(self._lock)
        with self._lock:
            insort(self.waiting, (due, woken), key=lambda entry: entry[0])
            while (left := self._expires - time.monotonic()) > 0 or self.waiting[0][1] is not woken:
                woken.wait(left if left > 0 else LONGEST_SECONDS)
            del self.waiting[0]
            self._holder, self._expires = threading.get_ident(), time.monotonic() + LONGEST_SECONDS

    def release(self) -> None:
        with self._lock:
            if self._holder == threading.get_ident():
                self._holder, self._expires = None, 0.0
                if self.waiting:
                    self.waiting[0][1].notify()

    def let_earlier_pass(self, due: float) -> None:
        with self._lock:
            if self.waiting and self.waiting[0][0] < due:
                self.release()
                self.acquire(due)


class _Turn(threading.local):
    due: float | None = None  # None while this thread is outside any CpuSlot
    began = 0.0


_cpu, _turn = _PriorityLock(), _Turn()


class CpuSlot:
    """Wait for a turn on the processor. Inside another CpuSlot, it simply shares that one."""

    def __init__(self, delay: float = CLICK) -> None:
        self._delay = delay

    def __enter__(self) -> None:
        self._is_outermost = _turn.due is None
        if self._is_outermost:
            _take_a_turn(self._delay)

    def __exit__(self, *_: object) -> None:
        if self._is_outermost:
            _cpu.release()
            _turn.due = None


@contextmanager
def released(delay: float = FRAMES) -> Iterator[None]:
    """Let others run while this thread waits for something. It joins the queue again afterwards."""
    _cpu.release()
    yield
    if _turn.due is not None:
        _take_a_turn(delay)


def fair_seconds(most: float) -> float:
    """How long a turn may train. In a long queue turns are short, so that no picture freezes."""
    return min(most, ROUND_SECONDS / (1 + len(_cpu.waiting)))


def give_way() -> None:
    """Go to the back of the queue now and then. Call it often in long work outside a worker."""
    if time.monotonic() - _turn.began > LONGEST_SECONDS / 6:
        with released():
            pass


def let_clicks_pass() -> None:
    """Let more urgent work go first, without losing this turn's place in the queue."""
    if _turn.due is not None:
        _cpu.let_earlier_pass(_turn.due)


def _take_a_turn(delay: float) -> None:
    _turn.due = time.monotonic() + delay
    _cpu.acquire(_turn.due)
    _turn.began = time.monotonic()
