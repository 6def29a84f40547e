"""Still pictures of a two-parameter cost: its contours, and its minimum against λ."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from engine.arrays import Array
from engine.data.dataset import subscript
from engine.inspection import surface
from engine.inspection.problem import Problem

from ..core import palette, plotting
from ..core.text import number, t

HEIGHT = 370


def contours(
    problem: Problem,
    names: Sequence[str],
    *points: Array,
    square: bool = False,
    frame: Problem | None = None,
) -> go.Figure:
    """The axes are those that suit `frame`, if it is given, and also hold `points`."""
    window = surface.window(frame or problem, *points, square=square)
    across, up = np.column_stack(window).tolist()
    figure = plotting.figure(names[0], names[1], HEIGHT)
    figure.update_xaxes(range=across, showgrid=False, zeroline=False)
    figure.update_yaxes(range=up, showgrid=False, zeroline=False)
    if window.is_square:
        figure.update_yaxes(scaleanchor="x")
    levels, rings = surface.contours(problem)
    figure.add_traces(
        [
            go.Scatter(
                x=np.append(ring[:, 0], ring[0, 0]),
                y=np.append(ring[:, 1], ring[0, 1]),
                name=f"J = {number(level)}",
                mode="lines",
                line={"color": palette.faded(palette.NEUTRAL, 0.7), "width": 1},
                fill="toself",
                fillcolor=palette.faded(palette.NEGATIVE, 0.035),
                hoverinfo="name",
                hoveron="points",
                showlegend=False,
            )
            for level, ring in zip(levels, rings, strict=True)
        ]
    )
    if problem.has_minimum:
        figure.add_scatter(
            x=problem.centre[:1],
            y=problem.centre[1:],
            name=t("descent.view.minimum"),
            mode="markers",
            marker={"symbol": "star", "size": 16, "color": palette.POSITIVE},
            zorder=1,
        )
    return figure


def add_trail(figure: go.Figure, points: Array, name: str) -> None:
    marker = {"size": 5 if len(points) > 30 else 7, "color": palette.TRAIN}
    figure.add_scatter(
        x=points[:, 0], y=points[:, 1], name=name, mode="lines+markers", marker=marker
    )


def shrinkage(minima: Mapping[float, Array], l2: float) -> go.Figure:
    """Each θⱼ at the minimum. The λ values are evenly spaced, which lets 0 be among them."""
    figure = plotting.figure(t("descent.penalty.x"), t("descent.penalty.y"), HEIGHT)
    labels = [f"{each:g}" for each in minima]
    figure.update_xaxes(type="category")
    for j, values in enumerate(np.array(list(minima.values())).T):
        figure.add_scatter(
            x=labels,
            y=values,
            name=t("descent.penalty.weight" if j else "descent.penalty.bias", j=subscript(j)),
            mode="lines+markers",
            line={"color": palette.class_color(2 * j), "dash": "solid" if j else "dash"},
            marker={
                "symbol": palette.class_symbol(j),
                "size": [16 if each == l2 else 6 for each in minima],
                "opacity": 1,
            },
        )
    return figure
