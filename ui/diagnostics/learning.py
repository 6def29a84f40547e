"""The learning curve, and the model fitted at one size on it."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from engine.advice import time_estimates
from engine.advice.curves.summary import summarize
from engine.advice.curves.sweeps import MOST_SUBSETS, Curve, column, halving_sizes, sweep_sizes
from engine.advice.judge.baseline import Baseline
from engine.advice.judge.cross_validation import Measure
from engine.advice.judge.estimates import Estimate
from engine.advice.verdict.diagnosis import BY_GAPS
from engine.advice.verdict.more_data import Doubling, Prospect, double, prospect_of
from engine.measures import is_skewed
from thetalab.figures.curves import learning_chart
from thetalab.figures.fits import Canvas
from thetalab.figures.labels import amount, held_out, short_of_guessing
from thetalab.words import t

from ..controls.diagnostics import DiagnosticControls
from ..display import parts, plotting
from ..display.controls import offered
from ..display.measurements import Measurements, code, exact, texts
from ..display.phrases import sentences
from . import header, jobs, pictures
from .view import DiagnosticView, errors
from .wording import divergence_note, download

COLUMNS = (3, 2)


class LearningCurve(DiagnosticView):
    def sweep(self) -> tuple[jobs.Job[Curve], time_estimates.TimeEstimate]:
        plan = (halving_sizes(self.cv), MOST_SUBSETS)
        return jobs.Job(sweep_sizes, self.cv, plan), time_estimates.of_sizes(self.cv, *plan)

    def doubling(self) -> Doubling:
        return jobs.Job(double, self.cv).run()

    def level(self, summary: pd.DataFrame, measure: Measure) -> Baseline:
        return self.baseline(measure).shown(measure, Estimate.exactly(summary.validation.iloc[-1]))

    def prospect(self) -> Prospect:
        return prospect_of(self.cv, self.evidence().run(), self.doubling())

    def figures(self, curve: Curve, measure: Measure) -> Measurements:
        summary = summarize(curve.table, "size", measure)
        return {"size": exact(summary.index[-1]), "first_size": exact(summary.index[0])} | errors(
            measure,
            baseline=self.level(summary, measure).level.value,
            first_train=summary.train.iloc[0],
            first_validation=summary.validation.iloc[0],
            train=summary.train.iloc[-1],
            validation=summary.validation.iloc[-1],
        )

    def measurements(self) -> Measurements:
        curve = self.sweep()[0].run()
        return {"prospect": code(self.prospect())} | self.figures(curve, self.cv.measure)


def render() -> None:
    view = LearningCurve.on_screen()
    jobs.show(*view.sweep(), partial(_draw, view), partial(_preview, view))


def _preview(view: LearningCurve, curve: Curve) -> None:
    summary = summarize(curve.table, "size", view.measure)
    with st.columns(COLUMNS, gap="medium")[0]:
        plotting.show(learning_chart(view.cv, summary, view.measure), "learning_preview")


def _advice(view: LearningCurve, curve: Curve) -> str:
    doubled = view.doubling()[view.measure]
    if np.isnan(doubled):
        return sentences(t("prospect.no_curve"), divergence_note(curve.table))
    headline = f"**{t(f'prospect.{view.prospect()}')}**"
    return sentences(headline, _reasons(view, curve, doubled), divergence_note(curve.table))


@parts.desk_only
def _reasons(view: LearningCurve, curve: Curve, doubled: float) -> str:
    """Every figure that they quote is on the chart."""
    evidence = view.evidence().run()
    figures = texts(view.figures(curve, view.measure))
    reading = t(f"gaps.{BY_GAPS[evidence.gaps]}", **figures)
    short = short_of_guessing(evidence.validation.value, evidence.baseline.guess, evidence.measure)
    guesses = t("gaps.only_guesses", short=short)
    if evidence.gaps == (True, False) and is_skewed(view.data):
        reading = t("gaps.high_bias_or_leaning", **figures)
    if view.measure != view.cv.measure:
        reading = t("gaps.other_measure", measure=t(f"measure.{view.cv.measure}"))
    elif evidence.wild_targets:
        reading = t("evidence.wild_targets")
    elif view.prospect() == "no_signal":
        reading = guesses
    elif evidence.only_guesses:
        reading = sentences(reading, guesses)
    return sentences(
        t(
            "prospect.doubled" if view.data.toy else "prospect.projected",
            error=held_out(view.cv, view.measure),
            doubled=amount(doubled, view.measure),
            **figures,
        ),
        reading,
    )


def _draw(view: LearningCurve, curve: Curve) -> None:
    left, right = st.columns(COLUMNS, gap="medium")
    cv, measure, sizes = view.cv, view.measure, list(map(int, curve.models))
    size = offered(view.controls.curve_size, sizes, sizes[len(sizes) // 2])
    if len(sizes) > 1:
        with right, parts.driven("arrows", "size"):
            DiagnosticControls.draw(st.select_slider, "curve_size", size, options=sizes)
    with left:
        top = st.container()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            parts.detail(header.measure_control)(view)
            download(curve.table, "learning_curve")
        summary = summarize(curve.table, "size", measure)
        with top:
            doubling = parts.verdict(view.doubling)()
            level, doubled = view.level(summary, measure), doubling[measure] if doubling else np.nan
            chart = learning_chart(cv, summary, measure, level, size, doubled)
            plotting.show(chart, "learning_curve", partial(_advice, view, curve), main=True)
        if len(cv.folds) > 1:
            st.caption(t("curve.bands", folds=len(cv.folds), subsets=MOST_SUBSETS))
    with right:
        canvas, rows = Canvas(cv), cv.folds[0].train[:size]
        words = _fit_sentence(curve.table, size, measure)
        height = parts.size(350, projected=310)  # which presenting then enlarges
        pictures.show_fit(canvas, curve.models[size], rows, "learning_fit", height, words)
        pictures.explain(canvas, rows)


def _fit_sentence(table: pd.DataFrame, size: int, measure: Measure) -> str:
    fit = table[(table["size"] == size) & (table.fold == 0)].iloc[0]
    return t(
        "learning_curves.fit",
        size=size,
        train=amount(fit[column("train", measure)], measure),
        validation=amount(fit[column("validation", measure)], measure),
    )
