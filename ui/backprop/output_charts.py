"""Cross-entropy against squared error, for one sigmoid unit whose target is 1."""

import numpy as np
import plotly.graph_objects as go

from engine.inspection.output_layers import read_positive

from ..core import palette, plotting
from ..core.text import t

LOSSES = {"sigmoid": "cross_entropy", "sigmoid_squared": "squared"}


def chart(field: str, marked: float, reach: float) -> go.Figure:
    """`field` is "loss" or "delta". The marker is at z = `marked`."""
    figure = plotting.figure(t("backprop.outputs.x"), t(f"backprop.outputs.{field}"), 230)
    z = np.union1d(np.linspace(-reach, reach, 81), [marked])
    for k, (output, name) in enumerate(LOSSES.items()):
        figure.add_scatter(
            x=z,
            y=getattr(read_positive(output, z), field),
            name=t(f"backprop.outputs.{name}"),
            mode="lines+markers",
            line={"color": palette.class_color(k), "dash": "dash" if k else "solid"},
            marker={"size": (12 * (z == marked)).tolist(), "opacity": 1},
        )
    return figure
