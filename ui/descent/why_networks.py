"""Polynomial terms against a small network's weights, as the inputs grow."""

import streamlit as st

from engine import limits
from engine.data.features import polynomial_count
from engine.inspection.growth import break_even, network_weights

from ..core import plotting, source_code
from ..core.text import number, t
from ..core.widgets import remembered
from . import choices, growth_chart

INPUTS = (1, 2, 3, 5, 10, 20, 30, 50, 64, 100, 200, 400, 784, 2500, 10000)


def render() -> None:
    with choices.toolbar():
        inputs = remembered(st.select_slider, "descent_inputs", 100, options=INPUTS)
        degree = remembered(st.slider, "descent_degree", 3, min_value=2, max_value=6)
        hidden = remembered(
            st.slider, "descent_hidden", 25, min_value=1, max_value=limits.MAX_UNITS
        )
    terms, weights = polynomial_count(inputs, degree), network_weights(inputs, hidden)
    sentence = t(
        "descent.why.notice",
        inputs=inputs,
        degree=degree,
        hidden=hidden,
        ratio=number(terms / weights),
        even=break_even(degree, hidden),
    )
    left, right = st.columns([3, 1], gap="medium")
    with left:
        plotting.show(growth_chart.chart(INPUTS, inputs, degree, hidden), "growth", sentence)
    with right:
        st.metric(t("descent.why.terms"), number(terms), border=True)
        st.metric(t("descent.why.weights"), number(weights), border=True)
        st.markdown(t("descent.why.reason"))
    source_code.show(polynomial_count, network_weights)
