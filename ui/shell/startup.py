"""What the server does before its first visitor, and after its last."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from types import ModuleType

import streamlit as st

from ..server import maths_threads, streamlit_private, workers
from . import session_cleanup


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    maths_threads.limit_to_one()
    # Each worker would import the main module, and with it 40 MB of Streamlit that it never uses.
    sys.modules["__main__"] = ModuleType("__main__")
    workers.POOL.workers[0].start()  # so that the first job need not wait for a process
    cleanup = asyncio.create_task(session_cleanup.run_forever())
    if not st.get_option("server.headless"):
        asyncio.get_running_loop().run_in_executor(None, streamlit_private.open_browser)
    yield
    cleanup.cancel()
    for worker in workers.POOL.workers:
        worker.close()
