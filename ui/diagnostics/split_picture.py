"""The split and the folds, drawn as one strip of all the rows for each round."""

import plotly.graph_objects as go
import streamlit as st

from engine.advice.curves.row_roles import Round, RowRole, choosing, stretches, testing
from engine.advice.judge.cross_validation import CrossValidation
from engine.data.dataset import Dataset
from thetalab.figures import drawing, palette
from thetalab.words import t

from ..display import plotting, widgets
from ..display.phrases import sentences

COLORS: dict[RowRole, str] = {
    "train": palette.TRAIN,
    "validation": palette.VALIDATION,
    "sealed": palette.PALE_GREEN,
    "test": palette.TEST,
    "unused": palette.PALE,
}
SOLID = ("train", "validation", "test")


def show(cv: CrossValidation, refit: bool | None = None) -> None:
    """With `refit`, a last strip shows how the winner is tested."""
    folds = choosing(cv)
    names = [t("split.fold", number=k + 1) for k in range(len(folds))]
    rounds = dict(zip(names if len(folds) > 1 else [t("split.choose")], folds, strict=True))
    if refit is not None and len((last := testing(cv, refit))["test"]):
        rounds[t("split.test")] = last
    plotting.show(chart(rounds, cv.dataset), "split")
    st.caption(_sentence(folds, cv.dataset))


def folded(cv: CrossValidation) -> None:
    widgets.folded("rows", t("split.title"), lambda: show(cv))


def chart(rounds: dict[str, Round], data: Dataset) -> go.Figure:
    m = len(data)
    strips = stretches(list(rounds.values()), m)
    is_few = len(strips) <= 2
    figure = drawing.figure(
        t("split.time_axis" if data.split_kind == "time" else "split.axis", rows=m),
        "",
        84 + len(strips) * (34 if is_few else 24),
        barmode="overlay",
        bargap=0.14,
        uniformtext={"mode": "hide", "minsize": 12},
        legend={"traceorder": "normal", "itemclick": False, "itemdoubleclick": False},
    )
    for role, color in COLORS.items():
        bars = [(y, each) for y, strip in enumerate(strips) for each in strip if each.role == role]
        if not bars:
            continue
        rows = [each.rows for _, each in bars]
        figure.add_bar(
            y=[y for y, _ in bars],
            x=rows,
            base=[each.start for _, each in bars],
            text=[f"{n:,} · {n / m:.0%}" if is_few and m < 1000 else f"{n:,}" for n in rows],
            name=t(f"split.role.{role}"),
            showlegend=role != "sealed" or "test" not in list(rounds.values())[-1],
            orientation="h",
            marker_color=color,
            textfont={"size": 13, "color": "white" if role in SOLID else palette.INK},
            textposition="inside",
            insidetextanchor="middle",
            textangle=0,
            hoverinfo="name+text",
        )
    still = {"fixedrange": True, "showgrid": False, "zeroline": False}
    figure.update_xaxes(range=[0, m], showticklabels=False, title_standoff=4, **still)
    ticks = {"tickvals": list(range(len(strips))), "ticktext": list(rounds)}
    return figure.update_yaxes(range=[len(strips) - 0.5, -0.5], **ticks, **still)


def _sentence(folds: list[Round], data: Dataset) -> str:
    sealed, unused = len(folds[-1]["sealed"]), len(data) - sum(map(len, folds[-1].values()))
    is_rotating = len(folds) > 1 and data.split_kind != "time"
    return sentences(
        t(f"split.by_{data.split_kind}") if data.split_kind != "random" else "",
        t("split.rotating", folds=len(folds)) if is_rotating else "",
        t("split.sealed", rows=sealed) if sealed else "",
        t("split.unused", rows=unused) if unused else "",
    )
