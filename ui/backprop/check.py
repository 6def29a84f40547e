"""Gradient checking: by weight, by layer, against ε, and what it costs."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from engine.inspection import checking
from engine.inspection.checking import Report
from engine.inspection.networks import InspectedNetwork
from engine.model.gradient_check import EPSILON, numerical_gradient, relative_error

from ..core import memo, plotting, source_code, symbols, tex
from ..core.text import number, t
from ..core.widgets import button, remembered
from . import check_charts, choices

FORMULA = (
    r"\frac{\partial J}{\partial \theta_i} \approx"
    r" \frac{J(\theta + \varepsilon e_i) - J(\theta - \varepsilon e_i)}{2 \varepsilon}"
)


def render() -> None:
    original = choices.inspected()
    inspected, epsilon = _controls(original)
    objective, weights = inspected.objective, inspected.network.weight_count
    report = checking.check(objective, inspected.theta, epsilon, checking.affordable(objective))
    sweep = partial(checking.errors_by_epsilon, objective, inspected.theta)
    errors = memo.latest("errors_by_epsilon", objective, inspected.theta, sweep)
    timing = partial(checking.seconds, objective, inspected.theta)
    backprop, numerical = memo.latest("check_seconds", objective, inspected.theta, timing)

    verdict = checking.verdict(report, errors)
    {"agree": st.success, "disagree": st.error}.get(verdict, st.warning)(
        t(
            f"backprop.check.{verdict}",
            error=number(report.relative_error, 2),
            smooth=number(report.error(), 2),
            kinks=report.kinked.sum(),
            size=number(float(np.linalg.norm(report.backprop)), 2),
            bar=f"{checking.PASS:g}",
        )
    )
    left, right = st.columns(2, gap="medium")
    with left:
        sentence = t(
            "backprop.check.all" if len(report.indices) == weights else "backprop.check.sample",
            checked=len(report.indices),
            weights=weights,
            examples=report.examples,
            gap=number(np.abs(report.numerical - report.backprop).max(), 2),
        )
        plotting.show(check_charts.by_weight(report), "check_weights", sentence)
        st.table(_layer_table(report), hide_index=True, border="horizontal")
    with right:
        best = checking.EPSILONS[np.nan_to_num(errors, nan=np.inf).argmin()]
        notice = "no_truncation" if best == checking.EPSILONS[-1] else "epsilon_notice"
        sentence = t(f"backprop.check.{notice}", best=f"{best:g}")
        if checking.swept(objective) < len(report.indices):
            sentence += " " + t("backprop.check.swept", count=checking.swept(objective))
        plotting.show(check_charts.by_epsilon(errors, epsilon), "check_epsilon", sentence)
        st.markdown(
            t(
                "backprop.check.speed",
                passes=2 * weights,
                numerical=number(1000 * numerical, 2),
                backprop=number(1000 * backprop, 2),
                ratio=number(numerical / backprop, 2),
            )
        )
    fold = st.expander(t("backprop.check.every_weight"), key="every_weight", on_change="rerun")
    if fold.open:
        fold.dataframe(_weight_table(report), hide_index=True)
    source_code.show(numerical_gradient, relative_error, checking.crosses_kink)


def _controls(original: InspectedNetwork) -> tuple[InspectedNetwork, float]:
    inspected = choices.edited(original)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        epsilon = remembered(
            st.select_slider,
            "backprop_epsilon",
            EPSILON,
            options=checking.EPSILONS.tolist(),
            format_func="{:g}".format,
            width=230,
        )
        l2 = choices.l2(original)
        has_kinks = inspected.network.activation == "relu" and len(inspected.network.sizes) > 2
        on_kink = remembered(st.toggle, "backprop_kink", False, disabled=not has_kinks)
        if inspected is not original:
            button("backprop_undo", choices.undo_edits)
        with st.container(width="content"):
            tex.show(FORMULA)
    inspected = replace(inspected, l2=l2).thinned(checking.MAX_EXAMPLES)
    return inspected.on_a_kink() if has_kinks and on_kink else inspected, epsilon


def _layer_table(report: Report) -> pd.DataFrame:
    layers = report.entries[0]
    rows = [
        (
            symbols.theta(layer),
            int((layers == layer).sum()),
            int(report.kinked[layers == layer].sum()),
            number(error, 2),
        )
        for layer, error in report.layer_errors().items()
    ]
    headers = [t(f"backprop.check.{name}") for name in ("layer", "checked", "kinked", "error")]
    return pd.DataFrame(rows, columns=headers)


def _weight_table(report: Report) -> pd.DataFrame:
    columns = {
        "weight": check_charts.weight_names(report),
        "backprop": [f"{value:.12g}" for value in report.backprop],
        "numerical": [f"{value:.12g}" for value in report.numerical],
        "difference": [f"{value:.2g}" for value in report.backprop - report.numerical],
        "kinked": report.kinked,
    }
    return pd.DataFrame({t(f"backprop.check.{name}"): values for name, values in columns.items()})
