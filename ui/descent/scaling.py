"""The same descent without and with feature scaling, side by side."""

import numpy as np
import streamlit as st

from engine.data.features import FeatureMap, mean_and_scale
from engine.inspection import surface
from engine.inspection.descent import Path, descend, rate_limit
from engine.inspection.problem import Problem

from ..core import plotting, source_code, tex
from ..core.text import number, t
from . import choices, plane_charts, verdicts

MAX_STEPS = 2000


def fair_descent(problem: Problem) -> Path:
    """From θ = 0 at half the problem's own limit on α, so that neither side is handicapped."""
    return descend(problem, np.zeros(2), rate_limit(problem) / 2, max_steps=MAX_STEPS)


def render() -> None:
    examples = choices.examples()
    with choices.toolbar():
        l2 = choices.l2()
        st.caption(t("descent.scaling.rule"))
    for column, name in zip(st.columns(2, gap="medium"), ("raw", "scaled"), strict=True):
        problem = examples.problem(name == "scaled", l2)
        path = fair_descent(problem)
        with column:
            st.markdown(f"**{t(f'descent.scaling.{name}')}**")
            chart = plane_charts.contours(problem, choices.parameter_names(problem), square=True)
            plane_charts.add_trail(chart, path.points, t("descent.scaling.path"))
            shape = t(
                "descent.scaling.shape",
                stretch=number(surface.stretch(problem)),
                alpha=number(path.alpha),
            )
            plotting.show(chart, f"scaling_{name}", f"{shape} {verdicts.outcome(problem, path)}")
    scaling = zip(problem.features.mean, problem.features.scale, strict=True)
    with column:
        tex.show(
            r",\quad ".join(
                rf"x_{j} := (x_{j} - {tex.factor(mean)}) / {tex.number(scale)}"
                for j, (mean, scale) in enumerate(scaling, 1)
            )
        )
    source_code.show(mean_and_scale, FeatureMap.__call__)
