"""The evidence behind a verdict, and what each remedy did."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import plotly.graph_objects as go

from . import palette
from .curves import error_axis
from .drawing import error_bars, figure, points
from .labels import amount, held_out_in
from .words import t

if TYPE_CHECKING:
    from engine.advice.judge.cross_validation import Measure
    from engine.advice.judge.resampling import Estimate
    from engine.advice.verdict.diagnosis import Diagnosis
    from engine.advice.verdict.ranking import Attempt

FINDINGS = {
    "helps": (palette.NEGATIVE, "circle"),
    "no_clear_change": (palette.NEUTRAL, "circle"),
    "hurts": (palette.POSITIVE, "x"),
    "estimate": (palette.NEUTRAL, "diamond-open"),
}


def evidence(diagnosis: Diagnosis, telling: bool = True) -> list[tuple[str, Estimate, str]]:
    """The name, value and colour of each level, from the baseline up.

    Unless `telling`, those that would give the verdict away are left out.
    """
    levels = [
        (t("baseline.name"), diagnosis.baseline.level, palette.NEUTRAL),
        (t("part.train"), diagnosis.train, palette.TRAIN),
        (held_out_in(len(diagnosis.models)), diagnosis.validation, palette.VALIDATION),
    ]
    if diagnosis.retrained and diagnosis.verdict == "not_converged" and telling:
        faint = palette.faded(palette.TRAIN, 0.45)
        levels.insert(1, (t("evidence.retrained"), diagnosis.retrained, faint))
    if (diagnosis.only_guesses or diagnosis.verdict == "no_signal") and telling:
        faint = palette.faded(palette.NEUTRAL, 0.45)
        levels.append((t("evidence.guessing"), diagnosis.guess, faint))
    return levels


def evidence_chart(diagnosis: Diagnosis, telling: bool = True) -> go.Figure:
    measure = diagnosis.measure
    names, levels, colors = zip(*evidence(diagnosis, telling), strict=True)
    values, bounds = [level.value for level in levels], [level.interval() for level in levels]
    top = max(*(high for _, high in bounds), diagnosis.limits.variance) * 1.25
    chart = figure(t(f"measure.{measure}"), "", 200, xaxis=error_axis(measure), margin_t=5)
    chart.add_bar(
        y=names,
        x=values,
        orientation="h",
        marker_color=colors,
        error_x=error_bars(values, bounds, palette.NEUTRAL),
        hoverinfo="skip",
    )
    for name, value, (_, high) in zip(names, values, bounds, strict=True):
        text = f"<b>{amount(value, measure)}</b>"
        chart.add_annotation(x=high, y=name, text=text, xanchor="left", xshift=4, showarrow=False)
    return chart.update_layout(xaxis_range=[0, top], yaxis_autorange="reversed")


def remedy_name(attempt: Attempt) -> str:
    return t(f"remedy.{'no_class_weights' if attempt.drops_class_weights else attempt.remedy}")


def remedies_chart(attempts: list[Attempt], measure: Measure, current: float) -> go.Figure:
    """The best at the top. A star marks those that the textbook prescribes."""
    measured = [attempt for attempt in attempts if attempt.finding in FINDINGS]
    names = {a.remedy: ("★ " if a.expected else "") + remedy_name(a) for a in measured}
    axis = error_axis(measure)
    chart = figure(t(f"remedies.axis_{measure}"), "", 360, xaxis=axis, showlegend=True)
    chart.add_shape(type="line", x0=0, x1=0, y0=0, y1=1, yref="paper", line_color=palette.NEUTRAL)
    # One remedy that goes badly wrong must not squeeze the others onto the zero line.
    edge = max(2 * current, 0 if measure == "cost" else 0.5) or 1
    for finding, (color, symbol) in FINDINGS.items():
        if group := [attempt for attempt in measured if attempt.finding == finding]:
            changes = [min(attempt.change, edge) for attempt in group]
            ends = [(a.change, a.change) if a.prospect else (a.low, a.high) for a in group]
            bounds = np.clip(ends, -edge, edge)
            symbols = ["triangle-right" if a.change > edge else symbol for a in group]
            rows, marker = (
                [names[a.remedy] for a in group],
                {"color": color, "symbol": symbols, "size": 12},
            )
            words = [amount(attempt.change, measure, signed=True) for attempt in group]
            more = {"error_x": error_bars(changes, bounds, color), "hovertext": words}
            points(chart, changes, rows, t(f"finding.{finding}"), marker, hoverinfo="text", **more)
    return chart.update_yaxes(categoryorder="array", categoryarray=list(names.values())[::-1])
