"""How the minimum moves as λ grows."""

import numpy as np
import streamlit as st

from engine.model.objective import Objective

from ..core import plotting, source_code
from ..core.text import number, t
from . import choices, plane_charts


def render() -> None:
    examples = choices.examples()
    with choices.toolbar():
        scaled, l2 = choices.scaled(), choices.l2()
    problems = {each: examples.problem(scaled, each) for each in {*choices.PENALTIES, l2}}
    problem = problems[l2]
    minima = {each: p.best for each, p in sorted(problems.items()) if p.has_minimum}
    trail = np.array(list(minima.values()))

    left, right = st.columns(2, gap="medium")
    with left:
        names = choices.parameter_names(problem)
        # Framed on the least penalised problem, so that the axes hold still as λ moves.
        chart = plane_charts.contours(problem, names, *trail[:, -2:], frame=problems[min(minima)])
        plane_charts.add_trail(chart, trail[:, -2:], t("descent.penalty.trail"))
        sentence = t("descent.no_minimum")
        if problem.has_minimum:
            sentence = t(
                "descent.penalty.weights",
                l2=f"{l2:g}",
                size=number(float(np.linalg.norm(problem.best[1:]))),
                least=f"{min(minima):g}",
                largest=number(float(np.linalg.norm(trail[0, 1:]))),
                most=f"{max(minima):g}",
                smallest=number(float(np.linalg.norm(trail[-1, 1:]))),
            )
        plotting.show(chart, "penalty_plane", sentence)
    with right:
        first, last = trail[[0, -1], 0]
        still = np.isclose(first, last, rtol=1e-6, atol=1e-9)
        sentence = t(
            "descent.penalty.bias_still" if still else "descent.penalty.bias_moves",
            first=number(first),
            last=number(last),
        )
        plotting.show(plane_charts.shrinkage(minima, l2), "penalty_weights", sentence)
    source_code.show(Objective.__init__, Objective.penalty, Objective.average_and_penalize)
