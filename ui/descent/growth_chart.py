"""How many weights a polynomial and a network need, against the number of inputs."""

from collections.abc import Sequence

import plotly.graph_objects as go

from engine.data.features import polynomial_count
from engine.inspection.growth import network_weights
from thetalab.figures import drawing, palette
from thetalab.words import t


def chart(sizes: Sequence[int], inputs: int, degree: int, hidden: int) -> go.Figure:
    figure = drawing.figure(t("descent.why.x"), t("descent.why.y"), 420)
    figure.update_xaxes(type="log", dtick=1).update_yaxes(type="log", exponentformat="power")
    marks = [11 * (size == inputs) for size in sizes]
    for each in sorted({2, 3, degree}):
        terms = [float(polynomial_count(size, each)) for size in sizes]
        color = palette.POSITIVE if each == degree else palette.NEUTRAL
        dash, width = ("solid", 3) if each == degree else ("dot" if each == 2 else "dash", 1.5)
        name = t("descent.why.polynomial", degree=each)
        drawing.line(figure, sizes, terms, name, color, dash, width, marks)
    weights = [network_weights(size, hidden) for size in sizes]
    name = t("descent.why.network", hidden=hidden)
    drawing.line(figure, sizes, weights, name, palette.NEGATIVE, width=3, size=marks)
    return figure
