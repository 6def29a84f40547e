"""Cross-entropy against squared error, for one sigmoid unit whose target is 1."""

import numpy as np
import plotly.graph_objects as go

from engine.inspection.output_layers import read_positive
from thetalab.figures import drawing, palette
from thetalab.words import t

LOSSES = {"sigmoid": "cross_entropy", "sigmoid_squared": "squared"}


def chart(field: str, marked: float, reach: float) -> go.Figure:
    """`field` is "loss" or "delta". The marker is at z = `marked`."""
    figure = drawing.figure(t("backprop.outputs.x"), t(f"backprop.outputs.{field}"), 230)
    z = np.union1d(np.linspace(-reach, reach, 81), [marked])
    for k, (output, name) in enumerate(LOSSES.items()):
        y, label = getattr(read_positive(output, z), field), t(f"backprop.outputs.{name}")
        dash, sizes = "dash" if k else "solid", (12 * (z == marked)).tolist()
        drawing.line(figure, z, y, label, palette.class_color(k), dash, size=sizes)
    return figure
