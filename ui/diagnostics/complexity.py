"""Error against one setting, with the too-simple, best and too-flexible fits beside it."""

from functools import partial

import pandas as pd
import streamlit as st

from engine.diagnostics import effort
from engine.diagnostics.curves import Curve, sweep_values
from engine.diagnostics.parameters import (
    Parameter,
    current_value,
    simplest_first,
    usual_values,
    with_value,
)
from engine.diagnostics.reading import Reading, read_sides, summarize
from engine.diagnostics.study import Measure, Study

from ..charts import style
from ..charts.error_curves import validation_chart
from ..charts.fits import Canvas
from ..text import t
from . import header, history, jobs, pictures
from .wording import amount, divergence_note, download, sentences, setting


def render() -> None:
    study = header.study()
    actions = st.container(horizontal=True, vertical_alignment="bottom")
    with actions:
        parameter = header.parameter_control()
        measure = header.measure_control(study)
        st.space("stretch")

    def draw(curve: Curve) -> None:
        reading = show_curve(study, parameter, measure, curve)
        with actions:
            if reading:
                apply_best(study, parameter, reading.best)
            download(curve.table, "validation_curve")
        if reading:
            _three_fits(study, parameter, measure, curve, reading)

    jobs.show(*sweep(study, parameter), draw, partial(_preview, parameter, measure))


def sweep(study: Study, parameter: Parameter) -> tuple[jobs.Job[Curve], effort.Effort]:
    values = usual_values(study, parameter)
    cost = effort.of_values(study, parameter, values)
    return jobs.Job(sweep_values, regardless_of(study, parameter), (parameter, values)), cost


def regardless_of(study: Study, parameter: Parameter) -> Study:
    """A sweep does not depend on the value that it varies, so Apply need not start it again."""
    if parameter == "depth":
        return study
    return study.of(with_value(study.experiment, parameter, 1))


def show_curve(
    study: Study, parameter: Parameter, measure: Measure, curve: Curve
) -> Reading | None:
    summary = summarize(curve.table, "value", measure)
    reading = read_sides(curve.table, parameter, measure)
    current = current_value(study.experiment, parameter)
    words = sentences(_sides(summary, parameter, measure, reading), divergence_note(curve.table))
    chart = validation_chart(summary, parameter, measure, reading, current)
    style.show(chart, "validation_curve", words)
    return reading


def apply_best(study: Study, parameter: Parameter, best: float) -> None:
    label = t("control.apply.setting", setting=setting(parameter, best))
    history.apply_button(
        "best", with_value(study.experiment, parameter, best), label, type="primary"
    )


def _preview(parameter: Parameter, measure: Measure, curve: Curve) -> None:
    summary = summarize(curve.table, "value", measure)
    style.show(validation_chart(summary, parameter, measure, None, None), "validation_preview")


def _sides(
    summary: pd.DataFrame, parameter: Parameter, measure: Measure, reading: Reading | None
) -> str:
    if reading is None:
        return t("complexity.no_best")
    best, under, over = reading

    def about(key: str, value: float) -> str:
        return t(
            f"complexity.{key}",
            setting=setting(parameter, value),
            train=amount(summary.train[value], measure),
            validation=amount(summary.validation[value], measure),
        )

    return sentences(
        about("best", best),
        about("underfits", under[0]) if under else t("complexity.none_underfit"),
        about("overfits", over[-1]) if over else t("complexity.none_overfit"),
    )


def _three_fits(
    study: Study, parameter: Parameter, measure: Measure, curve: Curve, reading: Reading
) -> None:
    """An end of the range is called too simple or too flexible only if the curve says so."""
    best, under, over = reading
    values = simplest_first(parameter, list(curve.models))
    panels = [
        ("too_simple", under[0]) if under else ("simplest", values[0]),
        ("the_best", best),
        ("too_flexible", over[-1]) if over else ("most_flexible", values[-1]),
    ]
    canvas, rows = Canvas(study), study.folds[0].train
    fits = curve.table[curve.table.fold == 0].set_index("value")
    for column, (role, value) in zip(st.columns(3), panels, strict=True):
        with column:
            st.markdown(t(f"complexity.{role}", setting=setting(parameter, value)))
            words = t(
                "complexity.fit",
                train=amount(fits[f"train_{measure}"][value], measure),
                validation=amount(fits[f"validation_{measure}"][value], measure),
            )
            pictures.show_fit(canvas, curve.models[value], rows, f"fit_{role}", 320, words)
    pictures.explain(canvas, rows)
