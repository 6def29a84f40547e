"""Gradient checking: by weight, by layer, against ε, and what it costs."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from engine.inspection import checking
from engine.inspection.checking import Report
from engine.inspection.subjects import Subject
from engine.model.gradient_check import EPSILON, numerical_gradient, relative_error

from ..charts import gradient_check, style
from ..controls.widgets import button, remembered
from ..inside import memo, source, symbols, tex
from ..text import number, t
from . import choices

FORMULA = (
    r"\frac{\partial J}{\partial \theta_i} \approx"
    r" \frac{J(\theta + \varepsilon e_i) - J(\theta - \varepsilon e_i)}{2 \varepsilon}"
)


def render() -> None:
    original = choices.subject()
    subject, epsilon = _controls(original)
    objective, weights = subject.objective, subject.network.weight_count
    report = checking.check(objective, subject.theta, epsilon, checking.affordable(objective))
    sweep = partial(checking.errors_by_epsilon, objective, subject.theta)
    errors = memo.latest("errors_by_epsilon", objective, subject.theta, sweep)
    timing = partial(checking.seconds, objective, subject.theta)
    backprop, numerical = memo.latest("check_seconds", objective, subject.theta, timing)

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
        style.show(gradient_check.by_weight(report), "check_weights", sentence)
        st.table(_layer_table(report), hide_index=True, border="horizontal")
    with right:
        best = checking.EPSILONS[np.nan_to_num(errors, nan=np.inf).argmin()]
        notice = "no_truncation" if best == checking.EPSILONS[-1] else "epsilon_notice"
        sentence = t(f"backprop.check.{notice}", best=f"{best:g}")
        if checking.swept(objective) < len(report.indices):
            sentence += " " + t("backprop.check.swept", count=checking.swept(objective))
        style.show(gradient_check.by_epsilon(errors, epsilon), "check_epsilon", sentence)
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
    source.show(numerical_gradient, relative_error, checking.crosses_kink)


def _controls(original: Subject) -> tuple[Subject, float]:
    subject = choices.edited(original)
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
        has_kinks = subject.network.activation == "relu" and len(subject.network.sizes) > 2
        on_kink = remembered(st.toggle, "backprop_kink", False, disabled=not has_kinks)
        if subject is not original:
            button("backprop_undo", choices.undo_edits)
        with st.container(width="content"):
            tex.show(FORMULA)
    subject = replace(subject, l2=l2).thinned(checking.MAX_EXAMPLES)
    return subject.on_a_kink() if has_kinks and on_kink else subject, epsilon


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
        "weight": gradient_check.weight_names(report),
        "backprop": [f"{value:.12g}" for value in report.backprop],
        "numerical": [f"{value:.12g}" for value in report.numerical],
        "difference": [f"{value:.2g}" for value in report.backprop - report.numerical],
        "kinked": report.kinked,
    }
    return pd.DataFrame({t(f"backprop.check.{name}"): values for name, values in columns.items()})
