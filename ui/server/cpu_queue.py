"""In the server's own process, one visitor's code runs at a time.

NumPy lets go of the interpreter at almost every call. With other threads busy, getting it back
takes milliseconds each time, so thirty threads at once do far less than the same thirty in turn.
"""

import heapq
import itertools
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

# For how many seconds later clicks may go first. Frames wait longest: however many are served,
# players ask for more, and a hall's queue of them is many seconds long.
CLICK, REST_OF_PAGE, FRAMES = 0.0, 1.0, 30.0
# A turn that lasts longer, such as an upload, no longer holds up the queue.
LONGEST_SECONDS = 0.3
ROUND_SECONDS = 2.0  # of training, shared among all who wait for frames


class _Queue:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: list[tuple[float, int, threading.Event]] = []  # a heap, by when each is due
        self._numbers = itertools.count()
        self._holder: threading.Event | None = None
        self._since = 0.0

    def join(self, due: float, giving_up: threading.Event | None = None) -> threading.Event:
        ticket = threading.Event()
        with self._lock:
            heapq.heappush(self._waiting, (due, next(self._numbers), ticket))
            if self._holder is giving_up:
                self._call_next()
        while True:
            with self._lock:
                if not ticket.is_set() and (self._holder is None or self.is_overdue()):
                    self._call_next()
            if ticket.wait(LONGEST_SECONDS):
                return ticket

    def leave(self, ticket: threading.Event) -> None:
        with self._lock:
            if self._holder is ticket:
                self._call_next()

    def has_one_due_before(self, due: float) -> bool:
        with self._lock:
            return bool(self._waiting) and self._waiting[0][0] < due

    def __len__(self) -> int:
        return len(self._waiting)

    def is_overdue(self) -> bool:
        return time.monotonic() - self._since > LONGEST_SECONDS

    def _call_next(self) -> None:
        self._holder, self._since = None, time.monotonic()
        if self._waiting:
            self._holder = heapq.heappop(self._waiting)[-1]
            self._holder.set()


_queue = _Queue()
_this_thread = threading.local()


class CpuSlot:
    """Wait for the processor. Inside another CpuSlot, it simply shares that one."""

    def __init__(self, patience: float = CLICK) -> None:
        self._patience = patience

    def __enter__(self) -> None:
        self._is_outermost = getattr(_this_thread, "ticket", None) is None
        if self._is_outermost:
            _take_a_turn(self._patience)

    def __exit__(self, *_: object) -> None:
        if self._is_outermost:
            _queue.leave(_this_thread.ticket)
            _this_thread.ticket = None


@contextmanager
def released(patience: float = FRAMES) -> Iterator[None]:
    """For waiting. The rest of the turn joins the queue afterwards."""
    if ticket := getattr(_this_thread, "ticket", None):
        _queue.leave(ticket)
    yield
    if ticket:
        _take_a_turn(patience)


def fair_seconds(most: float) -> float:
    """For a turn of frames. In a long queue turns are short, so that nobody's picture freezes."""
    return min(most, ROUND_SECONDS / (1 + len(_queue)))


def give_way() -> None:
    """Call this often in long work that cannot go to a worker."""
    if time.monotonic() - _this_thread.since > LONGEST_SECONDS / 6:
        with released():
            pass


def let_clicks_pass() -> None:
    """A click need not wait for the end of a turn of frames, which keeps its place."""
    ticket = getattr(_this_thread, "ticket", None)
    if ticket and _queue.has_one_due_before(_this_thread.due):
        _this_thread.ticket = _queue.join(_this_thread.due, giving_up=ticket)


def _take_a_turn(patience: float) -> None:
    _this_thread.due = time.monotonic() + patience
    _this_thread.ticket = _queue.join(_this_thread.due)
    _this_thread.since = time.monotonic()
