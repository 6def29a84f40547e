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

from ..core import plotting
from ..core.controls import offered
from ..core.measurements import Measurements, code, exact, texts
from ..core.text import t
from . import header, jobs, pictures
from .controls import DiagnosticControls
from .curve_charts import learning_chart
from .fit_charts import Canvas
from .view import DiagnosticView, errors
from .wording import amount, divergence_note, download, sentences

COLUMNS = (3, 2)


class LearningCurve(DiagnosticView):
    def sweep(self) -> tuple[jobs.Job[Curve], time_estimates.TimeEstimate]:
        sizes = usual_sizes(self.cv)
        return jobs.Job(sweep_sizes, self.cv, (sizes,)), time_estimates.of_sizes(self.cv, sizes)

    def baseline(self, summary: pd.DataFrame, measure: Measure) -> Baseline:
        given = self.controls.baseline(self.data)
        if given is not None and measure == self.cv.measure:
            return Baseline(Estimate.exactly(given), "given")
        own = Estimate.exactly(summary.validation.iloc[-1])
        return jobs.Job(find_baseline, self.cv, (measure,)).run().or_model(own)

    def outlook(self, curve: Curve) -> tuple[Measurements, str]:
        """Whether more data will help, as measurements and in words."""
        cv, summary = self.cv, summarize(curve.table, "size", self.cv.measure)
        baseline = self.baseline(summary, cv.measure)
        outlook = more_data_outlook(summary, baseline, tolerance(cv, baseline.level.value))
        sizes = {"size": exact(summary.index[-1]), "first_size": exact(summary.index[0])}
        measured = {"prospect": code(outlook.prospect), **sizes} | errors(
            cv.measure,
            baseline=baseline.level.value,
            first_train=summary.train.iloc[0],
            first_validation=summary.validation.iloc[0],
            train=summary.train.iloc[-1],
            validation=summary.validation.iloc[-1],
        )
        at_half = amount(outlook.at_half, cv.measure)
        return measured, t(f"prospect.{outlook.prospect}", at_half=at_half, **texts(measured))

    def measurements(self) -> Measurements:
        return self.outlook(self.sweep()[0].run())[0]


def render() -> None:
    view = LearningCurve(*DiagnosticControls.on_screen())
    jobs.show(*view.sweep(), partial(_draw, view), partial(_preview, view.cv))


def _preview(cv: CrossValidation, curve: Curve) -> None:
    summary = summarize(curve.table, "size", cv.measure)
    with st.columns(COLUMNS, gap="medium")[0]:
        plotting.show(learning_chart(summary, cv.measure, None, None), "learning_preview")


def _draw(view: LearningCurve, curve: Curve) -> None:
    left, right = st.columns(COLUMNS, gap="medium")
    cv, measure, sizes = view.cv, view.measure, list(map(int, curve.models))
    size = offered(view.controls.curve_size, sizes, sizes[len(sizes) // 2])
    if len(sizes) > 1:
        DiagnosticControls.draw(right.select_slider, "curve_size", size, options=sizes)
    with left:
        top = st.container()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            header.measure_control(view)
            download(curve.table, "learning_curve")
        summary = summarize(curve.table, "size", measure)
        with top:
            chart = learning_chart(summary, measure, view.baseline(summary, measure), size)
            words = sentences(view.outlook(curve)[1], divergence_note(curve.table))
            plotting.show(chart, "learning_curve", words)
        if len(cv.folds) > 1:
            st.caption(t("curve.bands", folds=len(cv.folds)))
    with right:
        canvas, rows = Canvas(cv), cv.folds[0].train[:size]
        words = _fit_sentence(curve.table, size, measure)
        pictures.show_fit(canvas, curve.models[size], rows, "learning_fit", 350, words)
        pictures.explain(canvas, rows)


def _fit_sentence(table: pd.DataFrame, size: int, measure: Measure) -> str:
    fit = table[(table["size"] == size) & (table.fold == 0)].iloc[0]
    return t(
        "learning_curves.fit",
        size=size,
        train=amount(fit[f"train_{measure}"], measure),
        validation=amount(fit[f"validation_{measure}"], measure),
    )
