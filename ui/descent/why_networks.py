"""Polynomial terms against a small network's weights, as the inputs grow."""

import streamlit as st

from engine.data.features import polynomial_count
from engine.inspection.growth import break_even, network_weights
from thetalab.words import number, t

from ..controls.descent import INPUTS, DescentControls
from ..display import parts, plotting, source_code
from ..display.measurements import Measurements, real
from . import choices, growth_chart


class Growth(choices.DescentView):
    def measurements(self) -> Measurements:
        inputs = self.controls.descent_inputs
        return {
            "terms": real(polynomial_count(inputs, self.controls.descent_degree)),
            "weights": real(network_weights(inputs, self.controls.descent_hidden)),
        }


def render() -> None:
    with parts.controls():
        inputs = DescentControls.draw(st.select_slider, "descent_inputs")
        degree = DescentControls.draw(st.slider, "descent_degree")
        hidden = DescentControls.draw(st.slider, "descent_hidden")
    terms, weights = Growth(*DescentControls.on_screen()).measurements().values()
    sentence = t(
        "descent.why.notice",
        inputs=inputs,
        degree=degree,
        hidden=hidden,
        ratio=number(float(terms.value) / float(weights.value)),
        even=break_even(degree, hidden),
    )
    left, right = st.columns([3, 1], gap="medium")
    across = parts.on_projector(st.container())
    with left:
        chart = growth_chart.chart(INPUTS, inputs, degree, hidden)
        plotting.show(chart, "growth", sentence, across, main=True)
    with right:
        st.metric(t("descent.why.terms"), terms.text, border=True)
        st.metric(t("descent.why.weights"), weights.text, border=True)
        parts.desk_only(st.markdown)(t("descent.why.reason"))
    source_code.show(polynomial_count, network_weights)
