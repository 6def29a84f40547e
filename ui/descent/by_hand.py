"""θ set by hand, with its residuals, its cost and the next update written out."""

from collections.abc import Callable

import streamlit as st

from engine.errors import InputError
from engine.inspection import surface
from engine.inspection.descent import descend, rate_limit
from engine.inspection.problem import Problem
from engine.inspection.trace import Trace, trace
from engine.model.objective import Objective
from engine.model.outputs import OUTPUTS
from engine.training.optimizers import gradient_descent

from ..core import source_code, tex
from ..core.text import error_text, number, t
from ..core.widgets import button
from . import choices, picture

DIGITS = 4


def render() -> None:
    examples = choices.examples()
    with st.sidebar:
        problem = examples.problem(choices.scaled(), choices.l2())
        alpha = choices.alpha(rate_limit(problem))
    _work_by_hand(examples, problem, alpha)


@st.fragment  # moving θ leaves the rest of the page alone
def _work_by_hand(examples: choices.Examples, problem: Problem, alpha: float) -> None:
    low, high = surface.window(problem)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choices.start_inputs(problem, high - low)
        step = descend(problem, choices.start(), alpha, max_steps=1)
        button(
            "descent_best",
            lambda: choices.set_start(problem.centre),
            disabled=not problem.has_minimum,
        )
        button("descent_take", lambda: choices.set_start(step.points[-1]), type="primary")

    try:
        traced = trace(problem.objective, problem.theta(choices.start()), alpha)
    except InputError as error:  # the shell does not see a fragment's errors
        st.error(error_text(error))
        return

    left, right = st.columns([1.25, 1], gap="medium")
    with left:
        picture.show(examples, problem, {"θ": step}, by_hand=True)
        change = "falls" if traced.new_cost <= traced.cost * (1 + 1e-12) else "rises"
        costs = {"old": number(traced.cost, DIGITS), "new": number(traced.new_cost, DIGITS)}
        st.markdown(t(f"descent.hand.{change}", **costs))
    right.markdown(
        "\n\n".join(
            f"**{t(f'descent.hand.{title}')}**\n\n{tex.markdown(*lines)}"
            for title, lines in written_out(problem, traced).items()
        )
    )
    loss = OUTPUTS[problem.objective.network.output].loss
    source_code.show(
        loss, Objective.backpropagate, Objective.average_and_penalize, gradient_descent
    )


def written_out(problem: Problem, traced: Trace) -> dict[str, list[str]]:
    """Lines of TeX for the cost, the gradient and the update."""
    m, x = problem.objective.m, problem.objective.x
    errors, theta, D = traced.delta[2][0], traced.Theta[1][0], traced.D[1][0]
    moving = range(len(theta) - 2, len(theta))

    def over_examples(term: Callable[[int], str]) -> str:
        return rf"\big[{tex.total([term(0), term(1), *([None] if m > 2 else [])])}\big]"

    def slope(j: int) -> str:
        terms = over_examples(lambda i: rf"{tex.factor(errors[i])} \cdot {tex.factor(x[j, i])}")
        if j and problem.l2:
            terms += rf" + \tfrac{{{problem.l2:g}}}{{{m}}} \cdot {tex.factor(theta[j])}"
        return rf"D_{j} = \tfrac{{1}}{{{m}}} {terms} = {tex.number(D[j], DIGITS)}"

    def update(j: int) -> str:
        step = rf"{tex.number(traced.alpha, DIGITS)} \cdot {tex.factor(D[j], DIGITS)}"
        new = tex.number(traced.new_theta[j], DIGITS)
        return rf"\theta_{j} := {tex.number(theta[j], DIGITS)} - {step} = \mathbf{{{new}}}"

    if problem.is_linear:
        loss = r"\tfrac{1}{2m} \textstyle\sum (h - y)^2"
        cost = rf"\tfrac{{1}}{{{2 * m}}}" + over_examples(lambda i: f"{tex.factor(errors[i])}^2")
    else:
        loss = r"-\tfrac{1}{m} \textstyle\sum [y \log h + (1 - y) \log(1 - h)]"
        cost = rf"\tfrac{{1}}{{{m}}}" + over_examples(lambda i: tex.number(traced.loss[i]))
    gradient = r"D_j = \tfrac{1}{m} \textstyle\sum (h - y)\, x_j"
    if problem.l2:
        loss += r" + \tfrac{\lambda}{2m} \sum_{j \ge 1} \theta_j^2"
        cost += f" + {tex.number(traced.penalty_cost)}"
        gradient += r" + \tfrac{\lambda}{m} \theta_j \; (j \ge 1)"
    return {
        "cost": [f"J = {loss}", rf"J = {cost} = \mathbf{{{tex.number(traced.cost, DIGITS)}}}"],
        "gradient": [gradient, *map(slope, moving)],
        "update": [r"\theta_j := \theta_j - \alpha D_j", *map(update, moving)],
    }
