"""Frees the runs, results and uploads of visitors who have left.

Streamlit keeps a disconnected session for two minutes, in case the network comes back, but drops
it only when somebody else disconnects. A class leaves together, so theirs would stay for good.
"""

import ctypes
import gc
import platform
import threading
import time
from functools import cache
from typing import Any

from streamlit import runtime

EVERY_SECONDS = 20


@cache
def start() -> None:
    threading.Thread(target=_keep_house, name="housekeeping", daemon=True).start()


def drop_expired(sessions: Any) -> int:
    """How many are still waiting. Streamlit has no public way to do this, so a test guards it."""
    with sessions._storage_lock:
        return len(sessions._session_storage._cache)  # counting is what makes it drop them


def _keep_house() -> None:
    waiting = 0
    while True:
        time.sleep(EVERY_SECONDS)
        sessions = getattr(runtime.exists() and runtime.get_instance(), "_session_mgr", None)
        before, waiting = waiting, drop_expired(sessions) if sessions else 0
        if waiting < before:
            gc.collect()  # a session refers to itself, so nothing sooner frees it
            if platform.libc_ver()[0] == "glibc":  # which keeps freed pages until it is asked
                ctypes.CDLL(None).malloc_trim(0)
