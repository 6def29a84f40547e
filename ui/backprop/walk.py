"""Stepping forward, then backward, through a network."""

import numpy as np
import streamlit as st

from engine.arrays import Array
from engine.errors import InputError
from engine.inspection.networks import InspectedNetwork, WeightIndex
from engine.inspection.trace import Trace, steps, trace
from thetalab.words import t

from ..controls.backprop import BackpropControls
from ..display import parts, source_code, tex
from ..display.controls import offered
from ..display.measurements import Measurements, real
from ..display.widgets import bound, button
from ..session.visitor import Slot
from . import choices, diagram, stepper
from .working import Sheet

_MUST_REDRAW = Slot(bool)


class Walk(choices.NetworkView):
    def places(self) -> dict[str, tuple[int, range]]:
        """The chosen layer, row, column and example, each with the range that it can take."""

        def place(name: str, options: range) -> dict[str, tuple[int, range]]:
            return {name: (offered(getattr(self.controls, name), options, 1), options)}

        shapes = self.inspected.network.shapes
        layer = place("backprop_layer", range(1, len(shapes) + 1))
        rows, columns = shapes[layer["backprop_layer"][0] - 1]
        weight = layer | place("backprop_row", range(1, rows + 1))
        weight |= place("backprop_column", range(columns))
        return weight | place("backprop_example", range(1, self.inspected.x.shape[1] + 1))

    def traced(self) -> Trace:
        return trace(self.inspected.objective, self.inspected.theta, self.inspected.alpha)

    def measurements(self) -> Measurements:
        """Values for the chosen weight and example. `z` and `delta` are of the unit it feeds."""
        chosen = {name: value for name, (value, _) in self.places().items()}
        if any(getattr(self.controls, name) != value for name, value in chosen.items()):
            raise InputError("lesson_weight", "the network has no such weight or example")
        layer, row, j, number = chosen.values()
        traced, i, example = self.traced(), row - 1, number - 1
        values = {
            "weight": traced.Theta[layer][i, j],
            "input": traced.a[layer][j, example],
            "z": traced.z[layer + 1][i, example],
            "delta": traced.delta[layer + 1][i, example],
            "share": traced.share(layer, example)[i, j],
            "gradient": traced.D[layer][i, j],
            "h": traced.h[0, example],
            "loss": traced.loss[example],
        }
        if layer + 1 in traced.a:
            values["slope"] = traced.slope(layer + 1)[i, example]
        return {name: real(value) for name, value in values.items()} | {
            "new_weight": real(traced.new_Theta[layer][i, j], 4),
            "cost": real(traced.cost, 6),
            "new_cost": real(traced.new_cost, 6),
        }


def render() -> None:
    view = Walk.from_sidebar()
    original, inspected, places = view.original, view.inspected, view.places()
    example, examples = places.pop("backprop_example")
    top = st.container()
    left, right = st.columns([parts.size(8, projected=15), 10], gap="medium")
    drawing = left.container()
    layer, i, j = (value for value, _ in places.values())
    with (row := left.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")):
        _weight_pickers(places)
        _weight_editor(view, layer, i, j)
    # Without the pickers, the first row has room for these controls too.
    with parts.detail(left.container)(horizontal=True, gap="xsmall") or row:
        BackpropControls.draw(
            st.number_input,
            "backprop_example",
            example,
            min_value=1,
            max_value=len(examples),
            width=parts.size(140, projected=210),
        )
        choices.rate("backprop_l2", choices.PENALTIES, inspected.l2)
        choices.rate("backprop_alpha", choices.RATES, inspected.alpha)
    traced = view.traced()
    sheet = Sheet(traced, example - 1, (layer, i, j))

    # Taking a step reruns only this function, so the trace is not computed again.
    @st.fragment
    def show_step() -> None:
        if _MUST_REDRAW.take():  # a click here changed the weights shown
            st.rerun()
        with top:
            step = stepper.show(steps(inspected.network))
        with drawing:
            diagram.show(sheet, step, _choose)
        working = sheet.working(step)
        with right.container(key="working"):
            title = t(f"backprop.step.{step.kind}", layer=step.layer)
            st.markdown(f"**{title}**\n\n{working.sentence}\n\n{tex.markdown(*working.lines)}")
            if step.kind == "J":
                button(
                    "backprop_keep",
                    lambda: _keep_update(original, traced.new_theta),
                    disabled=not np.isfinite(traced.new_cost),
                )
        source_code.show(*working.source)

    _MUST_REDRAW.set(False)
    show_step()


@parts.detail  # a click on an edge chooses a weight too
def _weight_pickers(places: dict[str, tuple[int, range]]) -> None:
    width = parts.size(66, projected=99)
    for name, (value, options) in places.items():
        BackpropControls.draw(st.selectbox, name, value, options=options, width=width)


def _weight_editor(view: Walk, layer: int, i: int, j: int) -> None:
    original, inspected = view.original, view.inspected
    bound(
        st.number_input,
        "backprop_weight",
        float(inspected.network.roll(inspected.theta)[layer - 1][i - 1, j]),
        lambda value: choices.set_weights(original, inspected.edited({(layer, i, j): value}).theta),
        step=0.1,
        format="%.4g",
        width=130,
    )
    button("backprop_undo", choices.undo_edits, disabled=not view.is_edited)


def _choose(entry: WeightIndex) -> None:
    layer, i, j = entry
    BackpropControls.change(backprop_layer=layer, backprop_row=i, backprop_column=j)
    _MUST_REDRAW.set(True)


def _keep_update(original: InspectedNetwork, theta: Array) -> None:
    choices.set_weights(original, theta)
    BackpropControls.change(backprop_step=BackpropControls().backprop_step)
    _MUST_REDRAW.set(True)
