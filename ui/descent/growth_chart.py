"""How many weights a polynomial and a network need, against the number of inputs."""

from collections.abc import Sequence

import plotly.graph_objects as go

from engine.data.features import polynomial_count
from engine.inspection.growth import network_weights

from ..core import palette, plotting
from ..core.text import t


def chart(sizes: Sequence[int], inputs: int, degree: int, hidden: int) -> go.Figure:
    figure = plotting.figure(t("descent.why.x"), t("descent.why.y"), 420)
    figure.update_xaxes(type="log", dtick=1).update_yaxes(type="log", exponentformat="power")

    def add(name: str, counts: list[int], **line: object) -> None:
        marker = {"size": [11 * (size == inputs) for size in sizes], "opacity": 1}
        y = [float(count) for count in counts]
        figure.add_scatter(x=sizes, y=y, name=name, mode="lines+markers", line=line, marker=marker)

    for each in sorted({2, 3, degree}):
        add(
            t("descent.why.polynomial", degree=each),
            [polynomial_count(size, each) for size in sizes],
            color=palette.POSITIVE if each == degree else palette.NEUTRAL,
            dash="solid" if each == degree else "dot" if each == 2 else "dash",
            width=3 if each == degree else 1.5,
        )
    weights = [network_weights(size, hidden) for size in sizes]
    add(t("descent.why.network", hidden=hidden), weights, color=palette.NEGATIVE, width=3)
    return figure
