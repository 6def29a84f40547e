"""Stepping forward, then backward, through a network."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import streamlit as st

from engine.arrays import Array
from engine.inspection.subjects import Entry, Subject
from engine.inspection.trace import Step, steps, trace

from ..compute import Turn
from ..controls.widgets import bound, button, remembered
from ..inside import source, symbols, tex
from ..text import t
from . import choices, diagram
from .working import Sheet

STEP_BUTTONS = 16  # more steps than this get a slider
STYLE = Path(__file__).with_name("working.css")


def render() -> None:
    original = choices.subject()
    subject = choices.edited(original)
    step = _stepper(steps(subject.network))
    left, right = st.columns([4, 5], gap="medium")
    drawing = left.container()
    with left.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        focus = _weight_editor(original, subject)
    with left.container(horizontal=True, gap="xsmall"):
        last = subject.x.shape[1]
        example = remembered(
            st.number_input, "backprop_example", 1, min_value=1, max_value=last, width=140
        )
        subject, alpha = replace(subject, l2=choices.l2(original)), choices.alpha(original)
    with Turn():
        traced = trace(subject.objective, subject.theta, alpha)

    sheet = Sheet(traced, example - 1, focus)
    working = sheet.working(step)
    with drawing:
        diagram.show(sheet, step, _choose)
    st.html(STYLE)
    with right.container(key="working"):
        st.subheader(t(f"backprop.step.{step.kind}", layer=step.layer), anchor=False)
        st.markdown(working.sentence)
        tex.show(*working.lines)
        if step.kind == "J":
            button(
                "backprop_keep",
                lambda: _go_round(original, traced.new_theta),
                disabled=not np.isfinite(traced.new_cost),
            )
    source.show(*working.source)


def _stepper(order: list[Step]) -> Step:
    names = [f"{kind}{layer}" for kind, layer in order]
    labels = {name: symbols.symbol(*step) for name, step in zip(names, order, strict=True)}

    def position() -> int:
        current = st.session_state.get("backprop_step")
        return names.index(current) if current in names else 0

    def move(by: int) -> None:
        st.session_state["backprop_step"] = names[min(max(position() + by, 0), len(names) - 1)]

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        button("backprop_back", lambda: move(-1), disabled=position() == 0)
        button(
            "backprop_next", lambda: move(1), disabled=position() == len(names) - 1, type="primary"
        )
        buttons = partial(st.segmented_control, required=True, wrap=True)
        remembered(
            buttons if len(order) <= STEP_BUTTONS else st.select_slider,
            "backprop_step",
            names[0],
            options=names,
            format_func=labels.get,
            label_visibility="collapsed",
            width="stretch",
        )
    return order[position()]


def _weight_editor(original: Subject, subject: Subject) -> Entry:
    """Each list offers only what the one before it allows."""
    shapes = subject.network.shapes

    def pick(key: str, options: range) -> int:
        return remembered(st.selectbox, key, 1, options=options, width=66)

    layer = pick("backprop_layer", range(1, len(shapes) + 1))
    rows, columns = shapes[layer - 1]
    i, j = pick("backprop_row", range(1, rows + 1)), pick("backprop_column", range(columns))
    bound(
        st.number_input,
        "backprop_weight",
        float(subject.network.roll(subject.theta)[layer - 1][i - 1, j]),
        lambda value: choices.set_weights(original, subject.edited({(layer, i, j): value}).theta),
        step=0.1,
        format="%.4g",
        width=130,
    )
    button("backprop_undo", choices.undo_edits, disabled=subject is original)
    return layer, i, j


def _choose(entry: Entry) -> None:
    keys = ("backprop_layer", "backprop_row", "backprop_column")
    st.session_state.update(dict(zip(keys, entry, strict=True)))


def _go_round(original: Subject, theta: Array) -> None:
    choices.set_weights(original, theta)
    del st.session_state["backprop_step"]
