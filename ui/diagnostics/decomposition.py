"""Many fits on resampled training sets, and the bias, variance and noise that they show."""

from functools import partial

import pandas as pd
import streamlit as st

from engine.diagnostics import time_estimates
from engine.diagnostics.cross_validation import CrossValidation
from engine.diagnostics.decomposition import Decomposition, decompose, resampled_size
from engine.diagnostics.parameters import Parameter, current_value, usual_values, with_value

from ..core import plotting, widgets
from ..core.text import number, t
from . import header, jobs
from .bias_variance_charts import decomposition_chart
from .complexity import regardless_of
from .fit_charts import MOST_POINTS, Canvas
from .wording import download, parameter_axis, sentences, setting

REPEATS = (10, 20, 50, 200)
POINTS = 2_000


def render() -> None:
    cv = header.cv()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        parameter = header.parameter_control()
        repeats = widgets.remembered(
            st.segmented_control, "decomposition_repeats", 20, options=REPEATS, required=True
        )
        values = usual_values(cv, parameter)
        picked = _pick(cv, parameter, values)
    plain = regardless_of(cv, parameter)
    variants = [with_value(plain.experiment, parameter, value) for value in values]
    jobs.show(
        jobs.Job(decompose, plain, (variants, repeats, POINTS)),
        time_estimates.of_values(cv, parameter, values, repeats, resampled_size(cv)),
        partial(_draw, cv, parameter, values, picked),
    )


def _pick(cv: CrossValidation, parameter: Parameter, values: list[float]) -> float:
    if len(values) == 1:
        return values[0]
    current = current_value(cv.experiment, parameter)
    return widgets.remembered(
        st.select_slider,
        "decomposition_value",
        values[values.index(current)] if current in values else values[len(values) // 2],
        options=values,
        format_func="{:g}".format,
        label=t("control.decomposition_value.label", parameter=parameter_axis(parameter)),
    )


def _draw(
    cv: CrossValidation,
    parameter: Parameter,
    values: list[float],
    picked: float,
    results: list[Decomposition],
) -> None:
    kind = "toy" if cv.dataset.toy else "bootstrap"
    table, result = _table(values, results, kind), results[values.index(picked)]
    left, right = st.columns(2, gap="medium")
    canvas = Canvas(cv)
    with left:
        if len(result.models) < 2:
            st.warning(t("decomposition.all_diverged"), icon=":material/warning:")
        else:
            hidden = kind == "toy" and result.bias_is_hidden
            words = t(
                "decomposition.fits_hidden" if hidden else f"decomposition.fits_{kind}",
                count=len(result.models),
                size=resampled_size(cv),
                setting=setting(parameter, picked),
                bias=number(result.bias_squared),
                variance=number(result.variance),
                noise=number(result.noise),
                total=number(result.total),
            )
            plotting.show(canvas.many_fits(result.models, 360), "many_fits", words)
    with right:
        measured = table.copy()
        measured.iloc[[result.bias_is_hidden for result in results], 0] = float("nan")
        chart = decomposition_chart(measured, parameter, picked)
        plotting.show(chart, "decomposition", _trade_off(measured, parameter))
    st.caption(_notes(canvas, kind))
    download(table.reset_index(), "decomposition")


def _table(values: list[float], results: list[Decomposition], kind: str) -> pd.DataFrame:
    terms = ("bias_squared", "variance", "noise", "total", "diverged")
    table = pd.DataFrame(
        {term: [getattr(result, term) for result in results] for term in terms},
        index=pd.Index(values, name="value"),
    )
    if kind == "toy":
        return table
    return table.drop(columns="noise").rename(columns={"bias_squared": "bias_and_noise"})


def _trade_off(table: pd.DataFrame, parameter: Parameter) -> str:
    if table.total.isna().all():
        return t("complexity.no_best")
    best, diverged = table.total.idxmin(), int(table.diverged.sum())
    bias = table.columns[0]
    greatest = [
        t(f"decomposition.most_{term}", setting=setting(parameter, table[term].idxmax()))
        for term in (bias, "variance")
        if table[term].notna().any()
    ]
    return sentences(
        t(
            "decomposition.lowest",
            setting=setting(parameter, best),
            total=number(table.total[best]),
        ),
        *greatest,
        t("decomposition.hidden") if table[bias].count() < table.total.count() else "",
        t("decomposition.diverged", count=diverged) if diverged else "",
    )


def _notes(canvas: Canvas, kind: str) -> str:
    is_cut = canvas.inputs > (2 if canvas.classes else 1)
    has_points = canvas.classes or (kind == "bootstrap" and canvas.inputs == 1)
    sampled = has_points and canvas.cv.train_size > MOST_POINTS
    return sentences(
        t(f"decomposition.note_{kind}"),
        t("decomposition.note_classes") if canvas.classes else "",
        t("decomposition.note_cut", inputs=canvas.inputs) if is_cut else "",
        t("fit.sampled", most=MOST_POINTS) if sampled else "",
    )
