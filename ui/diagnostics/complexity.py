"""Error against one setting, with the too-simple, best and too-flexible fits beside it."""

from functools import partial

import pandas as pd
import streamlit as st

from engine.diagnostics import time_estimates
from engine.diagnostics.cross_validation import CrossValidation, Measure
from engine.diagnostics.curve_summary import CurveSides, best_value, read_sides, summarize
from engine.diagnostics.curves import Curve, column, sweep_values
from engine.diagnostics.parameters import (
    Parameter,
    current_value,
    simplest_first,
    usual_values,
    with_value,
)
from thetalab.figures.curves import validation_chart
from thetalab.figures.fits import Canvas

from ..core import plotting, spoilers
from ..core.measurements import Measurements, exact
from ..core.text import t
from . import header, history, jobs, pictures
from .controls import DiagnosticControls
from .view import DiagnosticView, errors
from .wording import amount, divergence_note, download, held_out, sentences, setting


class Complexity(DiagnosticView):
    def sweep(self) -> tuple[jobs.Job[Curve], time_estimates.TimeEstimate]:
        cv, parameter, values = self.cv, self.parameter, usual_values(self.cv, self.parameter)
        cost = time_estimates.of_values(cv, parameter, values)
        return jobs.Job(sweep_values, regardless_of(cv, parameter), (parameter, values)), cost

    def measurements(self) -> Measurements:
        summary = summarize(self.sweep()[0].run().table, "value", self.measure)
        ordered = simplest_first(self.parameter, list(summary.index))
        best = best_value(summary, self.parameter)
        measured: Measurements = {}
        for name, value in {"best": best, "simplest": ordered[0], "flexible": ordered[-1]}.items():
            if value is not None:
                both = {f"{name}_{part}": summary[part][value] for part in ("train", "validation")}
                measured |= {name: exact(value)} | errors(self.measure, **both)
        return measured


def render() -> None:
    view = Complexity(*DiagnosticControls.on_screen())
    cv, parameter, measure = view.cv, view.parameter, view.measure
    actions = st.container(horizontal=True, vertical_alignment="bottom")
    with actions:
        header.parameter_control(view)
        header.measure_control(view)
        st.space("stretch")

    def draw(curve: Curve) -> None:
        reading = show_curve(view, curve)
        with actions:
            if reading:
                apply_best(cv, parameter, reading.best)
            download(curve.table, "validation_curve")
        if reading:
            _three_fits(cv, parameter, measure, curve, reading)

    jobs.show(*view.sweep(), draw, partial(_preview, view))


def regardless_of(cv: CrossValidation, parameter: Parameter) -> CrossValidation:
    """A sweep does not depend on the value that it varies, so Apply need not start it again."""
    if parameter == "depth":
        return cv
    return cv.of(with_value(cv.experiment, parameter, 1))


def show_curve(view: Complexity, curve: Curve) -> CurveSides | None:
    cv, parameter, measure = view.cv, view.parameter, view.measure
    summary = summarize(curve.table, "value", measure)
    reading = read_sides(cv, curve.table, parameter, measure, view.baseline(cv.measure))
    current = current_value(cv.experiment, parameter)
    words = sentences(_sides(view, summary, reading), divergence_note(curve.table))
    reading = None if spoilers.held() else reading
    chart = validation_chart(cv, summary, parameter, measure, reading, current)
    plotting.show(chart, "validation_curve", words)
    return reading


def apply_best(cv: CrossValidation, parameter: Parameter, best: float) -> None:
    label = t("control.apply.setting", setting=setting(parameter, best))
    new = with_value(cv.experiment, parameter, best)
    named = [parameter if parameter in ("degree", "l2") else "hidden"]
    history.apply_button("best", cv, new, label, named, type="primary")


def _preview(view: Complexity, curve: Curve) -> None:
    summary = summarize(curve.table, "value", view.measure)
    chart = validation_chart(view.cv, summary, view.parameter, view.measure, None, None)
    plotting.show(chart, "validation_preview")


def _sides(view: Complexity, summary: pd.DataFrame, reading: CurveSides | None) -> str:
    if reading is None:
        return t("complexity.no_best")
    (best, under, over, at_best, only_guesses), measure = reading, view.measure

    def about(key: str, value: float) -> str:
        return t(
            f"complexity.{key}",
            error=held_out(view.cv, measure),
            setting=setting(view.parameter, value),
            train=amount(summary.train[value], measure),
            validation=amount(summary.validation[value], measure),
        )

    if only_guesses:
        return sentences(about("best", best), t("complexity.only_guesses"))
    return sentences(
        about("best", best),
        t("complexity.best_underfits") if at_best.bias else "",
        t("complexity.best_overfits") if at_best.variance else "",
        about("underfits", under[0]) if under else "",
        about("overfits", over[-1]) if over else "",
        "" if under or at_best.bias else t("complexity.none_underfit"),
        "" if over or at_best.variance else t("complexity.none_overfit"),
    )


def _three_fits(
    cv: CrossValidation, parameter: Parameter, measure: Measure, curve: Curve, reading: CurveSides
) -> None:
    """An end of the range is called too simple or too flexible only if the curve says so."""
    best, under, over, *_ = reading
    values = simplest_first(parameter, list(curve.models))
    panels = [
        ("too_simple", under[0]) if under else ("simplest", values[0]),
        ("the_best", best),
        ("too_flexible", over[-1]) if over else ("most_flexible", values[-1]),
    ]
    canvas, rows = Canvas(cv), cv.folds[0].train
    fits = curve.table[curve.table.fold == 0].set_index("value")
    for place, (role, value) in zip(st.columns(3), panels, strict=True):
        with place:
            st.markdown(t(f"complexity.{role}", setting=setting(parameter, value)))
            words = t(
                "complexity.fit",
                train=amount(fits[column("train", measure)][value], measure),
                validation=amount(fits[column("validation", measure)][value], measure),
            )
            pictures.show_fit(canvas, curve.models[value], rows, f"fit_{role}", 320, words)
    pictures.explain(canvas, rows)
