"""Error against one setting, with the too-simple, best and too-flexible fits beside it."""

from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.advice import time_estimates
from engine.advice.curves.summary import CurveSides, best_value, read_sides, summarize
from engine.advice.curves.sweeps import Curve, column, sweep_values
from engine.advice.judge.cross_validation import CrossValidation
from engine.advice.judge.parameters import Parameter, current_value, simplest_first, with_value
from engine.advice.judge.rules import is_too_few
from thetalab.figures.curves import mark, validation_chart
from thetalab.figures.fits import Canvas
from thetalab.figures.labels import amount, held_out, short_of_guessing
from thetalab.words import t

from ..display import parts, plotting
from ..display.measurements import Measurements, exact
from ..display.phrases import sentences
from . import applying, header, jobs, pictures, split_picture
from .view import DiagnosticView, errors
from .wording import divergence_note, download, setting

# At these heights, the curve and the fits are all on the first screen at 1366×768.
CURVE_HEIGHT, FIT_HEIGHT = 275, 265


class Complexity(DiagnosticView):
    def sweep(self) -> tuple[jobs.Job[Curve], time_estimates.TimeEstimate]:
        cv, parameter, values = self.cv, self.parameter, self.values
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
    view = Complexity.on_screen()
    _with_three_fits(view)
    _with_one_fit(view)


@parts.desk_only
def _with_three_fits(view: Complexity) -> None:
    cv, parameter = view.cv, view.parameter
    left, right = st.columns((4, 3), gap="medium")
    with right.container(horizontal=True, gap="xsmall"):
        header.parameter_control(view)
        header.measure_control(view)
    fits = st.container(gap="xsmall")

    def draw(curve: Curve) -> None:
        reading = show_curve(view, curve, CURVE_HEIGHT, beside=right)
        with right.container(horizontal=True, gap="xsmall"):
            if reading:
                apply_best(cv, parameter, reading.best)
            download(curve.table, "validation_curve")
        with fits:
            if reading:
                _three_fits(view, curve, reading)
            split_picture.folded(cv)

    with left:
        jobs.show(*view.sweep(), draw, partial(_preview, view))


@parts.projector_only
def _with_one_fit(view: Complexity) -> None:
    """Three fits would be too small for a projector, so a slider walks one along the curve."""
    cv, picked = view.cv, view.picked
    with st.container(horizontal=True, gap="large"):
        header.parameter_control(view)
        header.pictured_control(view)

    def draw(curve: Curve) -> None:
        left, right = st.columns(2, gap="medium")
        below = parts.detail(st.container)()  # with its details, the sentence needs the full width
        with left:
            reading = show_curve(view, curve, beside=below, picked=picked)
        roles: dict[float, str] = {}
        if reading:
            roles = dict.fromkeys(reading.underfitting, "too_simple")
            roles |= dict.fromkeys(reading.overfitting, "too_flexible") | {reading.best: "the_best"}
        with right:
            _fit(view, Canvas(cv), curve, roles.get(picked, "pictured"), picked, 400)

    jobs.show(*view.sweep(), draw)


def regardless_of(cv: CrossValidation, parameter: Parameter) -> CrossValidation:
    """`cv` with the varied setting fixed, so that the sweep is still cached after Apply."""
    if parameter == "depth":
        return cv
    return cv.of(with_value(cv.experiment, parameter, 1))


def show_curve(
    view: Complexity,
    curve: Curve,
    height: int = 400,
    beside: DeltaGenerator | None = None,
    picked: float | None = None,
) -> CurveSides | None:
    cv, parameter, measure = view.cv, view.parameter, view.measure
    summary = summarize(curve.table, "value", measure)
    reading = _reading(view, curve)
    current = current_value(cv.experiment, parameter)
    words = sentences(_sides(view, summary, reading), divergence_note(curve.table))
    chart = validation_chart(
        cv, summary, parameter, measure, reading, None if picked is not None else current, height
    )
    if picked is not None:
        mark(chart, list(summary.index).index(picked), t("curve.picked"))
    plotting.show(chart, "validation_curve", words, beside, main=True)
    return reading


@parts.verdict
def _reading(view: Complexity, curve: Curve) -> CurveSides | None:
    return read_sides(view.cv, curve, view.parameter, view.measure, view.baseline(view.cv.measure))


def apply_best(cv: CrossValidation, parameter: Parameter, best: float) -> None:
    label = t("control.apply.setting", setting=setting(parameter, best))
    new = with_value(cv.experiment, parameter, best)
    named = [parameter if parameter in ("degree", "l2") else "hidden"]
    applying.apply_button("best", cv, new, label, named, type="primary")


def _preview(view: Complexity, curve: Curve) -> None:
    summary = summarize(curve.table, "value", view.measure)
    chart = validation_chart(
        view.cv, summary, view.parameter, view.measure, None, None, CURVE_HEIGHT
    )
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

    def warning(key: str, **values: str) -> str:
        """A projector has room for one line, and the chart's star already shows the best value."""
        in_full = sentences(about("best", best), t(f"complexity.{key}", **values))
        return parts.detail.text(in_full) or t(f"complexity.{key}_in_brief")

    if is_too_few(view.cv):
        return warning("too_few")
    if only_guesses:
        guess = view.baseline(measure).guess
        error, level = summary.validation[best], guess.cost if measure == "cost" else guess.level
        short = short_of_guessing(error, guess._replace(level=level), measure)
        return warning("only_guesses", short=short)
    either_side = sentences(
        t("complexity.best_underfits") if at_best.bias else "",
        t("complexity.best_overfits") if at_best.variance else "",
        about("underfits", under[0]) if under else "",
        about("overfits", over[-1]) if over else "",
        "" if under or at_best.bias else t("complexity.none_underfit"),
        "" if over or at_best.variance else t("complexity.none_overfit"),
    )
    return sentences(about("best", best), parts.detail.text(either_side))


def _panels(view: Complexity, curve: Curve, reading: CurveSides) -> list[tuple[str, float]]:
    """An end of the range is called too simple or too flexible only if the curve says so."""
    best, under, over, *_ = reading
    values = simplest_first(view.parameter, list(curve.models))
    return [
        ("too_simple", under[0]) if under else ("simplest", values[0]),
        ("the_best", best),
        ("too_flexible", over[-1]) if over else ("most_flexible", values[-1]),
    ]


def _three_fits(view: Complexity, curve: Curve, reading: CurveSides) -> None:
    canvas = Canvas(view.cv)
    for place, (role, value) in zip(st.columns(3), _panels(view, curve, reading), strict=True):
        with place:
            _fit(view, canvas, curve, role, value, FIT_HEIGHT)
    pictures.explain(canvas, view.cv.folds[0].train)


def _fit(
    view: Complexity, canvas: Canvas, curve: Curve, role: str, value: float, height: int
) -> None:
    scores, measure = curve.table[curve.table.fold == 0].set_index("value"), view.measure
    words = t(
        "complexity.fit",
        train=amount(scores[column("train", measure)][value], measure),
        validation=amount(scores[column("validation", measure)][value], measure),
    )
    title = t(f"complexity.{role}", setting=setting(view.parameter, value))
    model, rows = curve.models[value], view.cv.folds[0].train
    pictures.show_fit(canvas, model, rows, f"fit_{role}", height, words, title)
