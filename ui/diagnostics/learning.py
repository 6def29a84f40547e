"""The learning curve, and the model fitted at one size on it."""

from functools import partial

import pandas as pd
import streamlit as st

from engine.diagnostics import time_estimates
from engine.diagnostics.baseline import Baseline, find_baseline
from engine.diagnostics.cross_validation import CrossValidation, Measure
from engine.diagnostics.curve_summary import more_data_outlook, summarize
from engine.diagnostics.curves import Curve, sweep_sizes, usual_sizes
from engine.diagnostics.diagnosis import tolerance
from engine.diagnostics.resampling import Estimate

from ..core import plotting, widgets
from ..core.text import t
from . import header, jobs, pictures
from .curve_charts import learning_chart
from .fit_charts import Canvas
from .wording import amount, divergence_note, download, sentences

COLUMNS = (3, 2)


def render() -> None:
    cv = header.cv()
    sizes = usual_sizes(cv)
    job = jobs.Job(sweep_sizes, cv, (sizes,))
    jobs.show(job, time_estimates.of_sizes(cv, sizes), partial(_draw, cv), partial(_preview, cv))


def _preview(cv: CrossValidation, curve: Curve) -> None:
    summary = summarize(curve.table, "size", cv.measure)
    with st.columns(COLUMNS, gap="medium")[0]:
        plotting.show(learning_chart(summary, cv.measure, None, None), "learning_preview")


def _draw(cv: CrossValidation, curve: Curve) -> None:
    left, right = st.columns(COLUMNS, gap="medium")
    sizes = list(map(int, curve.models))
    with right:
        size = sizes[0]
        if len(sizes) > 1:
            middle = sizes[len(sizes) // 2]
            size = widgets.remembered(st.select_slider, "curve_size", middle, options=sizes)
    with left:
        top = st.container()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            measure = header.measure_control(cv)
            download(curve.table, "learning_curve")
        summary = summarize(curve.table, "size", measure)
        with top:
            chart = learning_chart(summary, measure, _baseline(cv, curve, measure), size)
            words = sentences(_outlook(cv, curve), divergence_note(curve.table))
            plotting.show(chart, "learning_curve", words)
        if len(cv.folds) > 1:
            st.caption(t("curve.bands", folds=len(cv.folds)))
    with right:
        canvas, rows = Canvas(cv), cv.folds[0].train[:size]
        words = _fit_sentence(curve.table, size, measure)
        pictures.show_fit(canvas, curve.models[size], rows, "learning_fit", 350, words)
        pictures.explain(canvas, rows)


def _baseline(cv: CrossValidation, curve: Curve, measure: Measure) -> Baseline:
    given = header.given_baseline()
    if given is not None and measure == cv.measure:
        return Baseline(Estimate.exactly(given), "given")
    own = summarize(curve.table, "size", measure).validation.iloc[-1]
    return jobs.Job(find_baseline, cv, (measure,)).run().or_model(Estimate.exactly(own))


def _outlook(cv: CrossValidation, curve: Curve) -> str:
    baseline, measure = _baseline(cv, curve, cv.measure), cv.measure
    summary = summarize(curve.table, "size", measure)
    outlook = more_data_outlook(summary, baseline, tolerance(cv, baseline.level.value))
    return t(
        f"prospect.{outlook.prospect}",
        train=amount(outlook.train, measure),
        validation=amount(outlook.validation, measure),
        at_half=amount(outlook.at_half, measure),
        baseline=amount(baseline.level.value, measure),
    )


def _fit_sentence(table: pd.DataFrame, size: int, measure: Measure) -> str:
    fit = table[(table["size"] == size) & (table.fold == 0)].iloc[0]
    return t(
        "learning_curves.fit",
        size=size,
        train=amount(fit[f"train_{measure}"], measure),
        validation=amount(fit[f"validation_{measure}"], measure),
    )
