"""The same z through K sigmoids, softmax, and sigmoids with squared error."""

import pandas as pd
import streamlit as st

from engine.data.dataset import subscript
from engine.inspection.output_layers import read_classes
from engine.model import outputs

from ..core import plotting, source_code, tex
from ..core.text import number, t
from ..core.widgets import remembered
from . import formulas, output_charts

START = (-4.0, 2.0, 1.0)  # confidently wrong about class 1, which is where the outputs differ most
REACH = 8.0


def render() -> None:
    classes = range(1, len(START) + 1)
    with st.container(horizontal=True, gap="large"):
        z = [
            remembered(
                st.slider,
                f"backprop_z{k}",
                START[k - 1],
                label=t("control.backprop_z.label", k=subscript(k)),
                help=t("control.backprop_z.help"),
                min_value=-REACH,
                max_value=REACH,
                step=0.5,
                format="%.1f",
            )
            for k in classes
        ]
        label = remembered(
            st.segmented_control, "backprop_label", 1, options=classes, required=True
        )
    readings = {name: read_classes(name, z, label - 1) for name in formulas.CHAIN}
    for column, (name, reading) in zip(st.columns(3, border=True), readings.items(), strict=True):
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
    for column, (field, sentence) in zip(st.columns(2), sentences.items(), strict=True):
        with column:
            plotting.show(
                output_charts.chart(field, z[label - 1], REACH), f"output_{field}", sentence
            )
    source_code.show(
        outputs.logistic_loss,
        outputs.softmax,
        outputs.softmax_loss,
        outputs.plain_delta,
        outputs.sigmoid_squared_delta,
    )
