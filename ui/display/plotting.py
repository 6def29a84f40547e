"""Putting a chart on a page. The tools that draw one are shared with notebooks."""

from contextlib import nullcontext

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ..server import cpu_queue
from . import parts, presenting, spoilers


def show(
    chart: go.Figure,
    key: str,
    sentence: str | None = None,
    beside: DeltaGenerator | None = None,
    main: bool = False,
) -> None:
    """`sentence` is Markdown that says what to notice, computed from what the chart shows.

    It goes under the chart, or else in the container `beside` it. A view has one `main` picture.
    """
    is_held = bool(sentence) and spoilers.held()
    sentence = None if is_held else sentence
    cpu_queue.let_clicks_pass()  # a page of charts is a long turn
    with parts.picture(key) if main else nullcontext():
        st.plotly_chart(
            presenting.enlarged(chart), key=key, config={"displayModeBar": False}, alt=sentence
        )
    with beside or nullcontext():
        if sentence:
            st.markdown(sentence)
        if is_held:
            spoilers.note()


def keep_for_saving(chart: go.Figure, **traces: str) -> None:
    """Takes these traces out of a small chart's legend. web/save_charts.js puts them back."""
    chart.update_traces(showlegend=False, meta="saved", selector={"showlegend": True, **traces})
