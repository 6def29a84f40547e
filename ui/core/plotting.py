"""What every chart has in common."""

import html
from typing import Any

import plotly.graph_objects as go
import streamlit as st


def figure(x_title: str, y_title: str, height: int = 380, **layout: Any) -> go.Figure:
    """An empty figure with labelled axes. Streamlit's theme colours it in the browser."""
    return go.Figure(
        layout={
            "template": "none",  # the default one takes longer to copy than a chart takes to build
            "height": height,
            "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
            "legend": {"orientation": "h", "x": 0, "y": 1.0, "yanchor": "bottom"},
            "xaxis": {"title": {"text": x_title}, "automargin": True},
            "yaxis": {"title": {"text": y_title}, "automargin": True},
        }
    ).update_layout(**layout)


def show(chart: go.Figure, key: str, sentence: str | None = None) -> None:
    """`sentence` is Markdown that says what to notice, computed from what the chart shows."""
    st.plotly_chart(chart, key=key, config={"displayModeBar": False}, alt=sentence)
    if sentence:
        st.markdown(sentence)


def chart_text(text: object) -> str:
    """Users' text, made safe for Plotly, which reads HTML tags, %{templates} and $maths$."""
    return html.escape(str(text), quote=False).replace("%", "&#37;").replace("$", "&#36;")
