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

from .streamlit_private import drop_expired, session_manager

EVERY_SECONDS = 20


@cache
def start() -> None:
    threading.Thread(target=_keep_house, name="housekeeping", daemon=True).start()


def _keep_house() -> None:
    waiting = 0
    while True:
        time.sleep(EVERY_SECONDS)
        sessions = session_manager()
        before, waiting = waiting, drop_expired(sessions) if sessions else 0
        if waiting < before:
            gc.collect()  # a session refers to itself, so nothing sooner frees it
            if platform.libc_ver()[0] == "glibc":  # which keeps freed pages until it is asked
                ctypes.CDLL(None).malloc_trim(0)
