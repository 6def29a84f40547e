"""Putting a chart on a page. The tools that draw one are shared with notebooks."""

import plotly.graph_objects as go
import streamlit as st

from thetalab.figures.drawing import chart_text as chart_text
from thetalab.figures.drawing import error_bars as error_bars
from thetalab.figures.drawing import figure as figure
from thetalab.figures.drawing import line as line
from thetalab.figures.drawing import points as points

from . import cpu_queue, spoilers


def show(chart: go.Figure, key: str, sentence: str | None = None) -> None:
    """`sentence` is Markdown that says what to notice, computed from what the chart shows."""
    is_held = bool(sentence) and spoilers.held()
    sentence = None if is_held else sentence
    cpu_queue.let_clicks_pass()  # a page of charts is a long turn
    st.plotly_chart(chart, key=key, config={"displayModeBar": False}, alt=sentence)
    if sentence:
        st.markdown(sentence)
    if is_held:
        spoilers.note()
