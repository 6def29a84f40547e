"""The same z through K sigmoids, softmax, and sigmoids with squared error."""

import pandas as pd
import streamlit as st

from engine.data.dataset import subscript
from engine.inspection.output_layers import read_classes
from engine.model.outputs import OUTPUTS
from thetalab.words import number, t

from ..controls.backprop import REACH, BackpropControls
from ..display import plotting, presenting, source_code, spoilers, tex
from ..display.measurements import Measurements, real
from . import formulas, output_charts


class OutputLayers:
    def __init__(self, controls: BackpropControls, *_: object) -> None:
        self.z = [controls.backprop_z1, controls.backprop_z2, controls.backprop_z3]
        self.k = controls.backprop_label - 1
        self.readings = {name: read_classes(name, self.z, self.k) for name in formulas.CHAIN}

    def measurements(self) -> Measurements:
        """`h` and `delta` are the true class's."""
        measured: Measurements = {}
        for name, (h, loss, delta) in self.readings.items():
            values = {"h": h[self.k], "sum": h.sum(), "loss": loss, "delta": delta[self.k]}
            measured |= {f"{name}_{what}": real(value) for what, value in values.items()}
        return measured


def render() -> None:
    view = OutputLayers(BackpropControls.current())
    z, readings, classes = view.z, view.readings, range(1, len(view.z) + 1)
    with st.container(horizontal=True, gap="large"):
        for k in classes:
            name = t("control.backprop_z.label", k=subscript(k))
            BackpropControls.draw(
                st.slider, f"backprop_z{k}", words="backprop_z", label=name, step=0.5, format="%.1f"
            )
        label = BackpropControls.choose("backprop_label")
    first, second = st.container(), st.container()
    charts, tables = (first, second) if presenting.is_on() else (second, first)
    boxes = [] if presenting.is_brief() else tables.columns(3, border=True)
    for column, (name, reading) in zip(boxes, readings.items(), strict=False):
        with column:
            st.markdown(f"**{t(f'backprop.outputs.{name}.title')}**")
            cells = [list(map(number, values)) for values in (reading.h, reading.delta)]
            headers = [f"k = {k}" + " (y = 1)" * (k == label) for k in classes]
            st.table(pd.DataFrame(cells, index=["h", "δ"], columns=headers), border="horizontal")
            tex.show(
                rf"\textstyle\sum h = {tex.number(reading.h.sum())}, \quad"
                rf" \ell = {tex.number(float(reading.loss))}",
                formulas.CHAIN[name],
            )
            if not spoilers.held():
                st.markdown(t(f"backprop.outputs.{name}.why"))

    entropy, squared = (readings[name] for name in output_charts.LOSSES)
    pushes = entropy.delta[label - 1], squared.delta[label - 1]
    sentences = {
        "loss": t(
            "backprop.outputs.loss_notice", z=f"{z[label - 1]:g}", h=number(entropy.h[label - 1])
        ),
        "delta": t(
            "backprop.outputs.delta_notice",
            entropy=number(pushes[0]),
            squared=number(pushes[1]),
            ratio=number(pushes[0] / pushes[1]),
        ),
    }
    left, right = charts.columns(2)
    for column, (field, sentence) in zip((left, right), sentences.items(), strict=True):
        with column:
            plotting.show(
                output_charts.chart(field, z[label - 1], REACH),
                f"output_{field}",
                sentence,
                beside=right if presenting.is_on() else None,  # the main one leaves no room below
                main=field == "loss",
            )
    shown = (function for name in formulas.CHAIN for function in OUTPUTS[name])
    source_code.show(*dict.fromkeys(shown))
