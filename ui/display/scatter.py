"""A first look at a data set."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from engine.arrays import Array
from engine.data.dataset import Dataset
from thetalab.figures import palette
from thetalab.figures.drawing import chart_text, figure, points

HEIGHT = 400
_MOST_IN_A_ROW = 10  # classes in a legend above the chart; more go beside it, where it scrolls


def scatter(
    data: Dataset,
    rows: Array,
    columns: Sequence[int],
    inputs: Sequence[str],
    target: str,
    labels: Sequence[str],
) -> go.Figure:
    """Classes over two inputs, or the target against one."""
    X, y, size = data.X[rows][:, columns], data.y[rows], 8 if len(rows) < 400 else 6
    is_plane = data.is_classification and len(columns) > 1
    y_title = inputs[columns[1]] if is_plane else target
    chart = figure(chart_text(inputs[columns[0]]), chart_text(y_title), HEIGHT)
    if not data.is_classification:
        marker = {"color": palette.TRAIN, "size": size, "opacity": 0.75}
        points(chart, X[:, 0], y, None, marker, hoverinfo="x+y")
        return chart

    names = [chart_text(label) for label in labels]
    for k, label in enumerate(data.classes):
        own = X[y == label]
        marker = {"color": palette.class_color(k), "symbol": palette.class_symbol(k), "size": size}
        height = own[:, 1] if is_plane else np.full(len(own), k)
        points(chart, own[:, 0], height, names[k], marker, opacity=0.85)
    if not is_plane:
        chart.update_yaxes(tickvals=list(range(len(names))), ticktext=names, zeroline=False)
    if len(names) > _MOST_IN_A_ROW:
        chart.update_layout(legend={"orientation": "v", "x": 1, "yanchor": "top"})
    return chart
