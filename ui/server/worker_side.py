"""What runs in a worker process: several jobs, of which one is awake at a time.

Each is an errand, so it goes on only while the server asks for turns. Nothing here, and nothing
that a job calls, may use Streamlit.
"""

import io
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import psutil

from engine.data.dataset import Dataset
from engine.training.pauses import before_pass

from . import maths_threads
from .pausable import PausableTask, Unfinished

TURN_SECONDS = 0.2
PATIENCE_SECONDS = 600  # a job that has had no turn for this long is forgotten
# The server goes first, but on a single core a worker still gets a tenth of the time.
NICENESS = 10


class _RunningJob:
    def __init__(self, order: bytes) -> None:
        self.share = 0.0
        function, experiment, dataset, keywords = pickle.loads(order)

        def work() -> bytes:
            result = function(experiment, dataset, on_progress=self._report, **keywords)
            return _pack(result, dataset)

        self.task = PausableTask(work, TURN_SECONDS, PATIENCE_SECONDS)

    def _report(self, share: float) -> None:
        self.share = share
        before_pass.get()()


_jobs: dict[int, _RunningJob] = {}


def take_turn(number: int, order: bytes | None) -> float | bytes | None:
    """The share done, or the packed result, or None if the job is unknown and needs its order."""
    if order:
        _jobs[number] = _RunningJob(order)
    job = _jobs.get(number)
    if job is None or job.task.is_dropped:
        return None
    try:
        job.task.run_a_slice()
    except Unfinished:
        return job.share
    return _jobs.pop(number).task.outcome.result()


def forget(numbers: Collection[int]) -> None:
    for number in numbers:
        if job := _jobs.pop(number, None):
            job.task.drop()


def initialize() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which ends its workers
    maths_threads.limit_to_one()
    me = psutil.Process()
    with suppress(psutil.Error):
        if sys.platform == "win32":
            me.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            me.nice(me.nice() + NICENESS)
    threading.Thread(target=_end_with_the_server, daemon=True).start()


def _end_with_the_server() -> None:
    """Even if it is killed."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)


def _pack(result: object, dataset: Dataset) -> bytes:
    """Without the data set, so that no result brings the server a second copy of it."""

    class Packer(pickle.Pickler):
        def persistent_id(self, value: object) -> str | None:
            return "dataset" if value is dataset else None

    Packer(packed := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(result)
    return packed.getvalue()


def unpack(packed: bytes, dataset: Dataset) -> Any:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, _: str) -> Dataset:
            return dataset

    return Unpacker(io.BytesIO(packed)).load()
