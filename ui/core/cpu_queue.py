"""One visitor's code runs at a time.

NumPy lets go of the interpreter at almost every call. With other threads busy, getting it back
takes milliseconds each time, so thirty threads at once do far less than the same thirty in turn.
"""

import threading
import time
from collections import deque

CLICK, FRAMES, SWEEP = "click", "frames", "sweep"
# Clicks always go first. When players and sweeps both wait, sweeps get this share of the rest.
SWEEP_SHARE = 0.35
SLICE_SECONDS = 0.015
# A turn that lasts longer, such as one huge epoch or an upload, no longer holds up the queue.
LONGEST_SECONDS = 0.15


class _Queue:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: dict[str, deque[threading.Event]] = {
            kind: deque() for kind in (CLICK, FRAMES, SWEEP)
        }
        self._kind = CLICK
        self._owed_to_sweeps = 0.0  # seconds
        self._holder: threading.Event | None = None
        self._since = 0.0

    def join(self, kind: str) -> threading.Event:
        ticket = threading.Event()
        with self._lock:
            self._waiting[kind].append(ticket)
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
        now = time.monotonic()
        if self._holder and self._kind != CLICK:
            owed = self._owed_to_sweeps + (now - self._since) * (
                SWEEP_SHARE - (self._kind == SWEEP)
            )
            self._owed_to_sweeps = max(-LONGEST_SECONDS, min(owed, LONGEST_SECONDS))
        self._holder, self._since = None, now
        for kind in (CLICK, SWEEP, FRAMES) if self._owed_to_sweeps > 0 else (CLICK, FRAMES, SWEEP):
            if self._waiting[kind]:
                self._kind, self._holder = kind, self._waiting[kind].popleft()
                self._holder.set()
                return


_queue = _Queue()
_this_thread = threading.local()


class CpuSlot:
    """Wait for the processor. Inside another CpuSlot, it simply shares that one."""

    def __init__(self, kind: str = CLICK) -> None:
        self._kind = kind

    def __enter__(self) -> "CpuSlot":
        self._is_outermost = getattr(_this_thread, "ticket", None) is None
        if self._is_outermost:
            _this_thread.ticket = _queue.join(self._kind)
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
