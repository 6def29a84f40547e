"""One visitor's code runs at a time.

NumPy lets go of the interpreter at almost every call. With other threads busy, getting it back
takes milliseconds each time, so thirty threads at once do far less than the same thirty in turn.
"""

import heapq
import threading
import time
from itertools import count

# The queue is ordered by when each turn is due: this many seconds after it was asked for.
CLICK, FRAMES, SWEEP = -60.0, 0.0, 0.2
SLICE_SECONDS = 0.015
# A turn that lasts longer, such as one huge epoch or an upload, no longer holds up the queue.
LONGEST_SECONDS = 0.15


class _Queue:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: list[tuple[float, int, threading.Event]] = []
        self._order = count()
        self._holder: threading.Event | None = None
        self._since = 0.0

    def join(self, patience: float) -> threading.Event:
        ticket = threading.Event()
        with self._lock:
            heapq.heappush(self._waiting, (time.monotonic() + patience, next(self._order), ticket))
        while True:
            with self._lock:
                is_overdue = time.monotonic() - self._since > LONGEST_SECONDS
                if not ticket.is_set() and (self._holder is None or is_overdue):
                    self._call_next()
            if ticket.wait(LONGEST_SECONDS / 3):
                return ticket

    def leave(self, ticket: threading.Event) -> None:
        with self._lock:
            if self._holder is ticket:
                self._call_next()

    def _call_next(self) -> None:
        self._holder = heapq.heappop(self._waiting)[2] if self._waiting else None
        self._since = time.monotonic()
        if self._holder:
            self._holder.set()


_queue = _Queue()
_this_thread = threading.local()


class Turn:
    """Wait for the processor. Inside another Turn, it simply shares that one."""

    def __init__(self, patience: float = CLICK) -> None:
        self._patience = patience

    def __enter__(self) -> "Turn":
        self._is_outermost = getattr(_this_thread, "ticket", None) is None
        if self._is_outermost:
            _this_thread.ticket = _queue.join(self._patience)
        self._since = time.monotonic()
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_outermost:
            _queue.leave(_this_thread.ticket)
            _this_thread.ticket = None

    def give_way(self) -> None:
        """Call this often in long work. Once its slice is used up, it queues again."""
        if time.monotonic() - self._since > SLICE_SECONDS:
            self.step_aside(0)

    def step_aside(self, seconds: float) -> None:
        _queue.leave(_this_thread.ticket)
        time.sleep(seconds)
        _this_thread.ticket = _queue.join(SWEEP)
        self._since = time.monotonic()
