"""What the search tried, and why it chose what it did."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from engine.tuning.result import Tuning

from ..core import palette, plotting
from ..core.text import number, percent, t

FAR_ABOVE = 1.5  # times the error of guessing: such a model would flatten the rest of the chart


def render(result: Tuning) -> None:
    picture, words = st.columns([3, 2], gap="medium")
    with picture:
        plotting.show(_chart(result), "tuning_chart")
    with words:
        st.markdown("\n\n".join(reasons(result)))
        if not result.beats_guessing:
            st.warning(t("tuning.only_guesses", guessing=_amount(result, result.guessing)))
    st.caption(_method(result))
    with st.expander(t("tuning.all", count=len(result.tried)), type="compact"):
        st.dataframe(_table(result), hide_index=True)


def reasons(result: Tuning) -> list[str]:
    tried = result.tried
    chosen, best = (tried[tried[flag]].iloc[0] for flag in ("chosen", "lowest"))
    values = {"measure": _measure(result), "error": _amount(result, chosen.validation)}
    said = [t("tuning.chosen", model=_model(chosen), settings=_settings(chosen), **values)]
    if chosen.lowest:
        said.append(t("tuning.is_lowest"))
    else:
        said.append(
            t("tuning.near_tie", model=_model(best), error=_amount(result, best.validation))
        )
    if chosen.kind != "linear":
        line = tried[tried.kind == "linear"].validation.min()
        said.append(t("tuning.beats_linear", error=_amount(result, line)))
    unweighted = tried[tried.class_weights == "equal"].validation.min()
    if chosen.class_weights == "balanced" and unweighted > chosen.validation:
        said.append(t("tuning.weighted", error=_amount(result, unweighted)))
    return said


def _method(result: Tuning) -> str:
    how = "folds" if result.folds > 1 else "given_rows"
    said = [t(f"tuning.{how}", folds=result.folds, rows=result.rows), t("tuning.optimistic")]
    if result.rows_left_out:
        said.append(t("tuning.sampled", rows=result.rows + result.rows_left_out))
    if result.skipped:
        said.append(t("tuning.skipped", count=result.skipped))
    return " ".join(said)


def _chart(result: Tuning) -> go.Figure:
    """A row for each size of model, simplest on top, with a point for each of its settings."""
    tried = result.tried.assign(model=[_model(row) for row in result.tried.itertuples()])
    edge = max(FAR_ABOVE * result.guessing, tried[tried.chosen].validation.max())
    tried["shown"] = tried.validation.clip(upper=edge)
    chart = plotting.figure(t("tuning.axis", measure=_measure(result)), "", height=330)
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
        hover = [f"{_amount(result, r.validation)} ({_settings(r)})" for r in rows.itertuples()]
        label = t(f"tuning.mark.{name}")
        plotting.points(chart, rows.shown, rows.model, label, marker, text=hover, hoverinfo="text")
    if tried.shown.max() > 0.8 * result.guessing:
        line = {"color": palette.NEUTRAL, "dash": "dot", "width": 1.5}
        chart.add_vline(result.guessing, line=line, name=t("tuning.mark.guessing"), showlegend=True)
    order = list(dict.fromkeys(tried.model))[::-1]
    chart.update_yaxes(type="category", categoryorder="array", categoryarray=order)
    return chart.update_xaxes(tickformat="" if result.measure == "cost" else ".1~%")


def _table(result: Tuning) -> pd.DataFrame:
    return pd.DataFrame(
        {
            t("tuning.column.model"): _model(row),
            t("tuning.column.settings"): _settings(row),
            t("tuning.column.train"): _amount(result, row.train),
            t("tuning.column.validation"): _amount(result, row.validation),
            t("tuning.column.outcome"): t(
                f"tuning.mark.{'chosen' if row.chosen else 'tie' if row.near_tie else 'worse'}"
            ),
        }
        for row in result.tried.sort_values("validation", kind="stable").itertuples()
    )


def _model(row: Any) -> str:
    return t(f"tuning.model.{row.kind}", degree=row.degree, shape="-".join(map(str, row.hidden)))


def _settings(row: Any) -> str:
    said = [t("tuning.setting.l2", l2=row.l2)]
    if row.kind == "network":  # the others are trained until they converge
        said.append(t("tuning.setting.epochs", epochs=row.epochs))
    if row.class_weights == "balanced":
        said.append(t("tuning.setting.balanced"))
    if row.threshold != 0.5:
        said.append(t("tuning.setting.threshold", threshold=row.threshold))
    return t("tuning.setting.gap").join(said)


def _measure(result: Tuning) -> str:
    return t(f"tuning.measure.{result.measure}")


def _amount(result: Tuning, value: Any) -> str:
    return number(value) if result.measure == "cost" else percent(round(value, 9) + 0.0)
