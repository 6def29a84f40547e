"""Many fits on resampled training sets, and the bias, variance and noise that they show."""

from functools import partial

import pandas as pd
import streamlit as st

from engine.advice import time_estimates
from engine.advice.curves.decomposition import Decomposition, decompose, resampled_size
from engine.advice.judge.parameters import Parameter, with_value
from thetalab.figures.fits import MOST_POINTS, Canvas
from thetalab.words import number, t

from ..controls.diagnostics import DiagnosticControls
from ..display import parts, plotting
from ..display.measurements import Measurements, real
from ..display.phrases import sentences
from . import header, jobs
from .bias_variance_charts import decomposition_chart
from .complexity import regardless_of
from .view import DiagnosticView
from .wording import download, setting

POINTS = 2_000
TERMS = ("bias_squared", "variance", "noise", "total")


class ManyFits(DiagnosticView):
    def sweep(self) -> tuple[jobs.Job[list[Decomposition]], time_estimates.TimeEstimate]:
        cv, parameter, repeats = self.cv, self.parameter, self.controls.decomposition_repeats
        plain = regardless_of(cv, parameter)
        variants = [with_value(plain.experiment, parameter, value) for value in self.values]
        cost = time_estimates.of_values(cv, parameter, self.values, repeats, resampled_size(cv))
        return jobs.Job(decompose, plain, (variants, repeats, POINTS)), cost

    def measurements(self) -> Measurements:
        result = self.sweep()[0].run()[self.values.index(self.picked)]
        return {term: real(getattr(result, term)) for term in TERMS}


def render() -> None:
    view = ManyFits.on_screen()
    with parts.controls():
        header.parameter_control(view)
        DiagnosticControls.choose("decomposition_repeats")
        header.pictured_control(view)
    jobs.show(*view.sweep(), partial(_draw, view))


def _draw(view: ManyFits, results: list[Decomposition]) -> None:
    cv, parameter, values, picked = view.cv, view.parameter, view.values, view.picked
    kind = "toy" if cv.dataset.toy else "bootstrap"
    table, result = _table(values, results, kind), results[values.index(picked)]
    left, right = st.columns(2, gap="medium")
    canvas = Canvas(cv)
    with right:
        measured = table.copy()
        measured.iloc[[result.bias_is_hidden for result in results], 0] = float("nan")
        chart = decomposition_chart(measured, parameter, picked)
        chart.update_layout(height=parts.size(400, projected=330))
        plotting.show(chart, "decomposition", parts.detail(_trade_off)(measured, parameter))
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
            chart = canvas.many_fits(result.models, 400)
            plotting.show(chart, "many_fits", words, parts.on_projector(right), main=True)
    st.caption(_notes(canvas, kind))
    download(table.reset_index(), "decomposition")


def _table(values: list[float], results: list[Decomposition], kind: str) -> pd.DataFrame:
    table = pd.DataFrame(
        {term: [getattr(result, term) for result in results] for term in (*TERMS, "diverged")},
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
        t("decomposition.note_cut", inputs=canvas.named_inputs) if is_cut else "",
        t("fit.sampled", most=MOST_POINTS) if sampled else "",
    )
