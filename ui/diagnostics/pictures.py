"""Fitted models on the page, with a note on what the picture leaves out."""

import streamlit as st

from engine.arrays import Array
from engine.training.fitted import Model
from thetalab.figures.fits import MOST_POINTS, Canvas
from thetalab.words import t

from ..display import parts, plotting
from ..display.phrases import sentences


def show_fit(
    canvas: Canvas, model: Model, rows: Array, key: str, height: int, words: str, title: str = ""
) -> None:
    """The `title` is in the chart, so that it is saved with it."""
    if model.status == "diverged":
        st.warning(f"{title}\n\n{t('fit.diverged')}", icon=":material/warning:")
        return
    chart = canvas.one_fit(model, rows, height)
    if title:
        top = {"x": 0, "y": 1, "yanchor": "top", "pad": {"t": 4, "l": 4}}
        chart.update_layout(title={"text": title, "font_size": 16, **top})
        margin, dot = parts.size(48, projected=90), parts.size(5.5, projected=9)
        if len(canvas.labels) not in (2, 3):
            plotting.keep_for_saving(chart, mode="markers")
        chart.update_layout(margin_t=margin, xaxis_title_standoff=0, yaxis_title_standoff=0)
        chart.update_traces(marker_size=dot, selector={"mode": "markers"})
        chart.update_traces(zorder=1, selector={"mode": "lines"})
    plotting.show(chart, key, words)


def explain(canvas: Canvas, rows: Array) -> None:
    sampled = max(len(rows), len(canvas.cv.folds[0].validation)) > MOST_POINTS
    note = sentences(
        t("fit.hollow") if canvas.classes or canvas.inputs != 2 else "",
        t("fit.sliced", inputs=canvas.named_inputs) if canvas.classes and canvas.inputs > 2 else "",
        t("fit.sampled", most=MOST_POINTS) if sampled else "",
    )
    if note:
        st.caption(note)
