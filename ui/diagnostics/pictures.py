"""Fitted models on the page, with a note on what the picture leaves out."""

import streamlit as st

from engine.arrays import Array
from engine.training.fitted import Model
from thetalab.figures.fits import MOST_POINTS, Canvas

from ..core import plotting
from ..core.text import t
from .wording import sentences


def show_fit(canvas: Canvas, model: Model, rows: Array, key: str, height: int, words: str) -> None:
    if model.status == "diverged":
        st.warning(t("fit.diverged"), icon=":material/warning:")
    else:
        plotting.show(canvas.one_fit(model, rows, height), key, words)


def explain(canvas: Canvas, rows: Array) -> None:
    sampled = max(len(rows), len(canvas.cv.folds[0].validation)) > MOST_POINTS
    note = sentences(
        t("fit.hollow") if canvas.classes else "",
        t("fit.sliced", inputs=canvas.inputs) if canvas.classes and canvas.inputs > 2 else "",
        t("fit.sampled", most=MOST_POINTS) if sampled else "",
    )
    if note:
        st.caption(note)
