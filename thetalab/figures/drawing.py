"""What every chart has in common."""

import html
from typing import Any

import numpy as np
import plotly.graph_objects as go


def figure(x_title: str, y_title: str, height: int = 380, **layout: Any) -> go.Figure:
    """An empty figure with labelled axes. In the app, the theme colours it in the browser."""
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


def line(
    chart: go.Figure,
    x: Any,
    y: Any,
    name: str | None,
    color: str,
    dash: str = "solid",
    width: float = 2,
    size: Any = None,
    symbol: str = "circle",
    **more: Any,
) -> None:
    """A `size` adds markers. A line with no name stays out of the legend."""
    marker = {"size": size, "symbol": symbol, "opacity": 1}
    look = {"line": {"color": color, "dash": dash, "width": width}, "marker": marker}
    mode = "lines" if size is None else "lines+markers"
    chart.add_scatter(x=x, y=y, name=name, showlegend=bool(name), mode=mode, **look, **more)


def points(
    chart: go.Figure, x: Any, y: Any, name: str | None, marker: dict[str, Any], **more: Any
) -> None:
    more = {"mode": "markers", "showlegend": bool(name), **more}
    chart.add_scatter(x=x, y=y, name=name, marker=marker, **more)


def error_bars(values: Any, bounds: Any, color: str) -> dict[str, Any]:
    """`bounds` has a low and a high for each value."""
    low, high = np.subtract(np.transpose(bounds), values)
    return {"array": high, "arrayminus": -low, "color": color, "thickness": 2}


def chart_text(text: object) -> str:
    """Users' text, made safe for Plotly, which reads HTML tags, %{templates} and $maths$."""
    return html.escape(str(text), quote=False).replace("%", "&#37;").replace("$", "&#36;")
