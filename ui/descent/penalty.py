"""How the minimum moves as λ grows."""

import numpy as np
import streamlit as st

from engine.inspection.problem import weight_size
from engine.model.objective import Objective
from thetalab.words import number, t

from ..display import parts, plotting, source_code
from ..display.measurements import Measurements, real
from . import choices, plane_charts


class Minimum(choices.DescentView):
    def measurements(self) -> Measurements:
        return {"size": real(weight_size(self.problem.best)), "theta0": real(self.problem.best[0])}


def render() -> None:
    view = Minimum.from_sidebar()
    with parts.controls():
        choices.scaled()
        choices.l2()
    problem, scaled, l2 = view.problem, view.controls.descent_scaled, view.controls.descent_l2
    problems = {each: view.examples.problem(scaled, each) for each in choices.PENALTIES}
    problems[l2] = problem
    minima = {each: p.best for each, p in sorted(problems.items()) if p.has_minimum}
    trail = np.array(list(minima.values()))

    left, right = st.columns(2, gap="medium")
    across = parts.on_projector(st.container())
    with left:
        names = choices.parameter_names(problem)
        # The axes are those of the smallest λ, so that they hold still as λ moves.
        chart = plane_charts.contours(problem, names, *trail[:, -2:], frame=problems[min(minima)])
        plane_charts.add_trail(chart, trail[:, -2:], t("descent.penalty.trail"))
        sentence = t("descent.no_minimum")
        if problem.has_minimum:
            sentence = t(
                "descent.penalty.weights",
                l2=number(l2),
                size=view.measurements()["size"].text,
                least=number(min(minima)),
                largest=number(weight_size(trail[0])),
                most=number(max(minima)),
                smallest=number(weight_size(trail[-1])),
            )
        plotting.show(chart, "penalty_plane", sentence, across, main=True)
    with right:
        first, last = trail[[0, -1], 0]
        still = np.isclose(first, last, rtol=1e-6, atol=1e-9)
        sentence = t(
            "descent.penalty.bias_still" if still else "descent.penalty.bias_moves",
            first=number(first),
            last=number(last),
        )
        chart = plane_charts.shrinkage(minima, l2)
        plotting.show(chart, "penalty_weights", parts.desk_only.text(sentence), main=True)
    source_code.show(Objective.__init__, Objective.penalty, Objective.average_and_penalize)
