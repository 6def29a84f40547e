"""What a visitor sees while a worker does their job: its progress or its place, and Stop."""

import math
import time
from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import dataclass
from functools import partial
from typing import Any, NoReturn

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from thetalab.words import t

from ..server import cpu_queue, streamlit_private
from ..server.workers import WorkerCrashed, WorkerJob
from ..session.visitor import OptionalSlot

PROGRESS_SECONDS = 0.25


@dataclass
class _AwaitedJob:
    """A page waits for one job at a time. Keeping it in the session lets it survive a rerun."""

    job: WorkerJob
    is_stopped: bool = False


_AWAITED = OptionalSlot[_AwaitedJob]()


def result_of(job: WorkerJob, slot: DeltaGenerator) -> Any:
    if (awaited := _AWAITED.get()) is None or awaited.job is not job:
        _AWAITED.set(awaited := _AwaitedJob(job))
    if awaited.is_stopped:
        row = _row(slot)
        row.progress(_share(job), t("job.stopped", share=_share(job)))
        _button(row, "resume_job", job, partial(_set_stopped, False))
        st.stop()
    if not job.future.done():
        with cpu_queue.released(cpu_queue.REST_OF_PAGE):
            _watch(job, slot)
    try:
        return job.future.result()
    except WorkerCrashed:
        _report_crash(job, slot)


def is_mine(job: WorkerJob | None) -> bool:
    awaited = _AWAITED.get()
    return awaited is not None and awaited.job is job


def was_stopped() -> bool:
    awaited = _AWAITED.get()
    return awaited is not None and awaited.is_stopped


def release() -> None:
    """Abandon the job. Called when a page has run to its end, and so waits for nothing."""
    _AWAITED.set(None)


def _watch(job: WorkerJob, slot: DeltaGenerator) -> None:
    """Ask for turns until it is done. If the visitor moves on, Streamlit ends this at the bar."""
    # A new job gets its bar only if it proves slow. One that has begun gets it back at once.
    bar, drawn = None, time.monotonic() if job.share is None else -math.inf
    while not job.future.done():
        turn = job.next_turn()
        if time.monotonic() - drawn > PROGRESS_SECONDS:
            drawn = time.monotonic()
            if bar is None:
                row = _row(slot)
                bar = row.progress(_share(job), status(job))
                _button(row, "stop_job", job, partial(_set_stopped, True))
            else:
                bar.progress(_share(job), status(job))
        wait([turn], PROGRESS_SECONDS)


def _set_stopped(is_stopped: bool) -> None:
    if awaited := _AWAITED.get():
        awaited.is_stopped = is_stopped


def _report_crash(job: WorkerJob, slot: DeltaGenerator) -> NoReturn:
    row = _row(slot)
    row.error(t("job.crashed"), icon=":material/error:")
    _button(row, "retry_job", job, release)
    st.stop()


def _row(slot: DeltaGenerator) -> DeltaGenerator:
    return slot.container(horizontal=True, vertical_alignment="center")


def _button(row: DeltaGenerator, name: str, job: WorkerJob, on_click: Callable[[], None]) -> None:
    label, explanation = t(f"control.{name}.label"), t(f"control.{name}.help")
    draw = row.form_submit_button if streamlit_private.is_in_a_form(row) else row.button
    draw(label, key=f"{name}_{job.number}", help=explanation, on_click=on_click)


def _share(job: WorkerJob) -> float:
    return min(max(job.share or 0.0, 0.0), 1.0)


def status(job: WorkerJob, working: str = "job.working") -> str:
    if job.share is None and (place := job.place()) > 1:
        return t("job.queued", place=place)
    return t(working, share=_share(job))
