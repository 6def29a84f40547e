"""Every model that a search tried, and what to call each."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..words import t
from . import palette
from .drawing import figure, points
from .labels import amount

if TYPE_CHECKING:
    from engine.advice.tuning.result import Tuning

FAR_ABOVE = 1.5  # times the error of guessing: such a model would flatten the rest of the chart


def tuning_chart(result: Tuning) -> go.Figure:
    """A row for each size of model, simplest on top, with a point for each of its settings."""
    tried = result.tried.assign(model=[model_name(row) for row in result.tried.itertuples()])
    edge = max(FAR_ABOVE * result.guessing, tried[tried.chosen].validation.max())
    tried["shown"] = tried.validation.clip(upper=edge)
    chart = figure(t("tuning.axis", measure=measure_name(result)), "", height=330)
    groups: dict[str, tuple[pd.Series[bool], dict[str, Any]]] = {
        "worse": (~tried.near_tie, {"color": palette.NEUTRAL, "symbol": "circle-open", "size": 8}),
        "tie": (tried.near_tie & ~tried.chosen, {"color": palette.VALIDATION, "size": 9}),
        "chosen": (
            tried.chosen,
            {"color": palette.STAR, "symbol": "star", "size": 19, "line": {"width": 1}},
        ),
    }
    for name, (members, marker) in groups.items():
        rows = tried[members]
        if (is_beyond := rows.validation > edge).any():
            marker["symbol"] = np.where(
                is_beyond, "triangle-right-open", marker.get("symbol", "circle")
            )
        hover = [
            f"{amount(r.validation, result.measure)} ({settings_of(r)})" for r in rows.itertuples()
        ]
        label = t(f"tuning.mark.{name}")
        points(chart, rows.shown, rows.model, label, marker, text=hover, hoverinfo="text")
    if tried.shown.max() > 0.8 * result.guessing:
        line = {"color": palette.NEUTRAL, "dash": "dot", "width": 1.5}
        chart.add_vline(result.guessing, line=line, name=t("tuning.mark.guessing"), showlegend=True)
    order = list(dict.fromkeys(tried.model))[::-1]
    chart.update_yaxes(type="category", categoryorder="array", categoryarray=order)
    return chart.update_xaxes(tickformat="" if result.measure == "cost" else ".1~%")


def model_name(row: Any) -> str:
    return t(f"tuning.model.{row.kind}", degree=row.degree, shape="-".join(map(str, row.hidden)))


def settings_of(row: Any) -> str:
    said = [t("tuning.setting.l2", l2=row.l2)]
    if row.kind == "network":  # the others are trained until they converge
        said.append(t("tuning.setting.epochs", epochs=row.epochs))
    if row.class_weights == "balanced":
        said.append(t("tuning.setting.balanced"))
    if row.threshold != 0.5:
        said.append(t("tuning.setting.threshold", threshold=row.threshold))
    return t("tuning.setting.gap").join(said)


def measure_name(result: Tuning) -> str:
    return t(f"tuning.measure.{result.measure}")
