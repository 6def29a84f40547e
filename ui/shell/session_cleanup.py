"""Frees the runs, results, jobs and uploads of visitors who have left.

Streamlit keeps every disconnected session for `server.disconnectedSessionTTL`. Only a session with
uploaded data needs that long: any other visitor's settings are in their address bar.
"""

import asyncio
import ctypes
import gc
import platform
import time
from typing import Any

from ..server import footprint, workers
from ..server.streamlit_private import disconnected_sessions, drop_session, session_manager
from ..session import visitor

EVERY_SECONDS = 20
WITHOUT_OWN_DATA_SECONDS = 150
MOST_BYTES = 400_000_000  # for all disconnected sessions. Past this, the oldest are freed


class DisconnectedSessions:
    def __init__(self) -> None:
        self._since: dict[str, float] = {}  # when each was first seen, oldest first

    def review(self, sessions: Any, now: float) -> bool:
        """Free those that are too old or too large. True if any has gone since the last review."""
        absent, before = disconnected_sessions(sessions), self._since
        self._since = {key: before.get(key, now) for key in [*before, *absent] if key in absent}
        held = 0
        for key, since in reversed(list(self._since.items())):
            session = absent[key].get(visitor.KEY)
            if session and (session.work.upload or session.draft):
                size = sum(footprint.buffers(absent[key]).values())
                is_kept = held == 0 or held + size <= MOST_BYTES
                held += size * is_kept
            else:
                is_kept = now - since < WITHOUT_OWN_DATA_SECONDS
            if not is_kept:
                drop_session(sessions, key)
                del self._since[key]
        return any(key not in self._since for key in [*before, *absent])


async def run_forever() -> None:
    disconnected = DisconnectedSessions()
    while True:
        await asyncio.sleep(EVERY_SECONDS)
        if await asyncio.to_thread(disconnected.review, session_manager(), time.monotonic()):
            gc.collect()  # a session refers to itself, so only the cycle collector can free it
            if platform.libc_ver()[0] == "glibc":  # which keeps freed memory until it is asked
                ctypes.CDLL(None).malloc_trim(0)
        for worker in workers.POOL.workers:
            worker.cancel_abandoned_jobs()
