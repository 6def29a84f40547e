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
from ..server.workers import Assignment, WorkerCrashed
from ..session.visitor import OptionalSlot

PROGRESS_SECONDS = 0.25


@dataclass
class _Claim:
    """A page waits for one task at a time. The session holds it through reruns and drops."""

    task: Assignment
    is_stopped: bool = False


_CLAIM = OptionalSlot[_Claim]()


def result_of(task: Assignment, slot: DeltaGenerator) -> Any:
    if (claim := _CLAIM.get()) is None or claim.task is not task:
        _CLAIM.set(claim := _Claim(task))
    if claim.is_stopped:
        row = _row(slot)
        row.progress(_share(task), t("job.stopped", share=_share(task)))
        _button(row, "resume_job", task, partial(_set_stopped, False))
        st.stop()
    if not task.outcome.done():
        with cpu_queue.standing_aside(cpu_queue.REST_OF_PAGE):
            _watch(task, slot)
    try:
        return task.outcome.result()
    except WorkerCrashed:
        _report_crash(task, slot)


def is_mine(task: Assignment | None) -> bool:
    claim = _CLAIM.get()
    return claim is not None and claim.task is task


def was_stopped() -> bool:
    claim = _CLAIM.get()
    return claim is not None and claim.is_stopped


def let_go() -> None:
    """For when a page has run to its end, and so waits for nothing."""
    _CLAIM.set(None)


def _watch(task: Assignment, slot: DeltaGenerator) -> None:
    """Drawing the bar is also where Streamlit ends a run that was left or overtaken."""
    # A quick job needs no bar. One that had a bar before this rerun must not be seen without.
    bar, drawn = None, time.monotonic() if task.share is None else -math.inf
    while not task.outcome.done():
        turn = task.next_turn()
        if time.monotonic() - drawn > PROGRESS_SECONDS:
            drawn = time.monotonic()
            if bar is None:
                row = _row(slot)
                bar = row.progress(_share(task), status(task))
                _button(row, "stop_job", task, partial(_set_stopped, True))
            else:
                bar.progress(_share(task), status(task))
        wait([turn], PROGRESS_SECONDS)


def _set_stopped(is_stopped: bool) -> None:
    if claim := _CLAIM.get():
        claim.is_stopped = is_stopped


def _report_crash(task: Assignment, slot: DeltaGenerator) -> NoReturn:
    row = _row(slot)
    row.error(t("job.crashed"), icon=":material/error:")
    _button(row, "retry_job", task, let_go)
    st.stop()


def _row(slot: DeltaGenerator) -> DeltaGenerator:
    return slot.container(horizontal=True, vertical_alignment="center")


def _button(row: DeltaGenerator, name: str, task: Assignment, on_click: Callable[[], None]) -> None:
    label, explanation = t(f"control.{name}.label"), t(f"control.{name}.help")
    draw = row.form_submit_button if streamlit_private.is_in_a_form(row) else row.button
    draw(label, key=f"{name}_{task.number}", help=explanation, on_click=on_click)


def _share(task: Assignment) -> float:
    return min(max(task.share or 0.0, 0.0), 1.0)


def status(task: Assignment, working: str = "job.working") -> str:
    if task.share is None and (place := task.place()) > 1:
        return t("job.queued", place=place)
    return t(working, share=_share(task))
