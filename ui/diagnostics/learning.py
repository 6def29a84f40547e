"""The learning curve, and the model fitted at one size on it."""

from functools import partial

import pandas as pd
import streamlit as st

from engine.diagnostics import effort
from engine.diagnostics.baseline import Baseline, find_baseline
from engine.diagnostics.curves import Curve, sweep_sizes, usual_sizes
from engine.diagnostics.diagnosis import tolerance
from engine.diagnostics.reading import more_data_outlook, summarize
from engine.diagnostics.resampling import Estimate
from engine.diagnostics.study import Measure, Study

from ..charts import style
from ..charts.error_curves import learning_chart
from ..charts.fits import Canvas
from ..controls import widgets
from ..text import t
from . import header, jobs, pictures
from .wording import amount, divergence_note, download, sentences

COLUMNS = (3, 2)


def render() -> None:
    study = header.study()
    sizes = usual_sizes(study)
    job = jobs.Job(sweep_sizes, study, (sizes,))
    jobs.show(job, effort.of_sizes(study, sizes), partial(_draw, study), partial(_preview, study))


def _preview(study: Study, curve: Curve) -> None:
    summary = summarize(curve.table, "size", study.measure)
    with st.columns(COLUMNS, gap="medium")[0]:
        style.show(learning_chart(summary, study.measure, None, None), "learning_preview")


def _draw(study: Study, curve: Curve) -> None:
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
            measure = header.measure_control(study)
            download(curve.table, "learning_curve")
        summary = summarize(curve.table, "size", measure)
        with top:
            chart = learning_chart(summary, measure, _baseline(study, curve, measure), size)
            words = sentences(_outlook(study, curve), divergence_note(curve.table))
            style.show(chart, "learning_curve", words)
        if len(study.folds) > 1:
            st.caption(t("curve.bands", folds=len(study.folds)))
    with right:
        canvas, rows = Canvas(study), study.folds[0].train[:size]
        words = _fit_sentence(curve.table, size, measure)
        pictures.show_fit(canvas, curve.models[size], rows, "learning_fit", 350, words)
        pictures.explain(canvas, rows)


def _baseline(study: Study, curve: Curve, measure: Measure) -> Baseline:
    given = header.given_baseline()
    if given is not None and measure == study.measure:
        return Baseline(Estimate.exactly(given), "given")
    own = summarize(curve.table, "size", measure).validation.iloc[-1]
    return jobs.Job(find_baseline, study, (measure,)).run().or_model(Estimate.exactly(own))


def _outlook(study: Study, curve: Curve) -> str:
    baseline, measure = _baseline(study, curve, study.measure), study.measure
    summary = summarize(curve.table, "size", measure)
    outlook = more_data_outlook(summary, baseline, tolerance(study, baseline.level.value))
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
