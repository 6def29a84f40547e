"""Running a sweep on a page: its cost first, then a quick look, then the whole."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from engine.advice.time_estimates import TimeEstimate
from thetalab.words import t

from ..controls.diagnostics import SAMPLES, DiagnosticControls
from ..display import widgets
from ..display.phrases import duration
from ..jobs.fold_jobs import Job
from ..server import streamlit_private
from ..session.visitor import Slot

Result = TypeVar("Result")

PREVIEW_SECONDS = 1  # past this, a sketch is drawn while the rest trains
ANNOUNCE_SECONDS = 4
ASK_SECONDS = 30
REMEMBERED_STARTS = 20
_STARTED = Slot(lambda: deque[object](maxlen=REMEMBERED_STARTS))


def show(
    job: Job[Result],
    expected: TimeEstimate,
    draw: Callable[[Result], None],
    preview: Callable[[Result], None] | None = None,
) -> Result | None:
    """Run the job and draw its result. A long one waits for a click, and gives None until then."""
    status, seconds = st.container(), 0 if job.is_done() else expected.seconds
    cost = t("sweep.cost", fits=expected.fits, rows=len(job.cv.rows), time=duration(seconds))
    if seconds > ASK_SECONDS and job.identity not in _STARTED.get():
        with status:
            _ask(job, cost)
        return None
    notice, preload = status.empty(), status.empty()
    if seconds:  # the browser can load Plotly's 5 MB while the first models train
        script = f'<script>import("./{streamlit_private.plotly_address()}")</script>'
        preload.html(script, unsafe_allow_javascript=True)
    if seconds > ANNOUNCE_SECONDS:
        notice.caption(cost)
    slot: Any = st
    if preview and seconds > PREVIEW_SECONDS and len(job.cv.folds) > 1:
        with status:
            first = _sketch(job).run()
        slot = st.empty()
        with slot.container():
            preview(first)
        notice.caption(t("sweep.preview", cost=cost))
    with status:
        result = job.run()
    notice.empty()
    preload.empty()
    if DiagnosticControls.current().sample_size(job.cv.dataset):
        notice.caption(t("sweep.sampled", rows=len(job.cv.rows), total=len(job.cv.dataset)))
    with slot.container():
        draw(result)
    return result


def _sketch(job: Job[Result]) -> Job[Result]:
    """A quick version of the job: the first fold, and the first, middle and last values."""
    few = tuple(
        sorted({a[0], a[len(a) // 2], a[-1]}) if isinstance(a, list) else a for a in job.arguments
    )
    return Job(job.task, replace(job.cv, folds=job.cv.folds[:1]), few)


def _ask(job: Job[Any], cost: str) -> None:
    name, sample = job.task.__name__, SAMPLES[0]
    st.info(cost, icon=":material/hourglass_top:")
    with st.container(horizontal=True):
        start = partial(_STARTED.get().append, job.identity)
        widgets.button(f"start_{name}", start, type="primary", **widgets.worded("start_sweep"))
        if len(job.cv.rows) > 1.5 * sample:
            use_sample = partial(DiagnosticControls.change, sweep_rows=sample)
            widgets.button(
                f"sample_{name}", use_sample, **widgets.worded("use_sample", rows=sample)
            )
