"""Stepping forward, then backward, through a network."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import streamlit as st

from engine.arrays import Array
from engine.inspection.networks import InspectedNetwork, WeightIndex
from engine.inspection.trace import steps, trace

from ..core import source_code, tex
from ..core.text import t
from ..core.widgets import bound, button, remembered
from . import choices, clickable, diagram, stepper
from .working import Sheet

STYLE = Path(__file__).with_name("working.css")


def render() -> None:
    original = choices.inspected()
    inspected = choices.edited(original)
    st.html(STYLE)
    top = st.container()
    left, right = st.columns([4, 5], gap="medium")
    drawing = left.container()
    with left.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        focus = _weight_editor(original, inspected)
    with left.container(horizontal=True, gap="xsmall"):
        last = inspected.x.shape[1]
        example = remembered(
            st.number_input, "backprop_example", 1, min_value=1, max_value=last, width=140
        )
        inspected, alpha = replace(inspected, l2=choices.l2(original)), choices.alpha(original)
    traced = trace(inspected.objective, inspected.theta, alpha)

    sheet = Sheet(traced, example - 1, focus)

    # A step redraws only this much, and reuses the trace.
    @st.fragment
    def show_step() -> None:
        if st.session_state.pop("backprop_redraw", False):  # a click here changed the weights shown
            st.rerun()
        with top:
            step = stepper.show(steps(inspected.network))
        with drawing:
            clickable.show("backprop_diagram", diagram.svg(sheet, step), _choose)
        working = sheet.working(step)
        with right.container(key="working"):
            title = t(f"backprop.step.{step.kind}", layer=step.layer)
            st.markdown(f"**{title}**\n\n{working.sentence}\n\n{tex.markdown(*working.lines)}")
            if step.kind == "J":
                button(
                    "backprop_keep",
                    lambda: _go_round(original, traced.new_theta),
                    disabled=not np.isfinite(traced.new_cost),
                )
        source_code.show(*working.source)

    st.session_state.pop("backprop_redraw", None)
    show_step()


def _weight_editor(original: InspectedNetwork, inspected: InspectedNetwork) -> WeightIndex:
    """Each list offers only what the one before it allows."""
    shapes = inspected.network.shapes

    def pick(key: str, options: range) -> int:
        return remembered(st.selectbox, key, 1, options=options, width=66)

    layer = pick("backprop_layer", range(1, len(shapes) + 1))
    rows, columns = shapes[layer - 1]
    i, j = pick("backprop_row", range(1, rows + 1)), pick("backprop_column", range(columns))
    bound(
        st.number_input,
        "backprop_weight",
        float(inspected.network.roll(inspected.theta)[layer - 1][i - 1, j]),
        lambda value: choices.set_weights(original, inspected.edited({(layer, i, j): value}).theta),
        step=0.1,
        format="%.4g",
        width=130,
    )
    button("backprop_undo", choices.undo_edits, disabled=inspected is original)
    return layer, i, j


def _choose(entry: WeightIndex) -> None:
    keys = ("backprop_layer", "backprop_row", "backprop_column")
    st.session_state.update(dict(zip(keys, entry, strict=True)), backprop_redraw=True)


def _go_round(original: InspectedNetwork, theta: Array) -> None:
    choices.set_weights(original, theta)
    st.session_state.update(backprop_step=None, backprop_redraw=True)
