"""One run of gradient descent, and several raced from the same start."""

import pandas as pd
import streamlit as st

from engine.experiment import OptimizerName
from engine.inspection import curvature, surface
from engine.inspection.descent import MAX_STEPS, Path, descend, rate_limit
from engine.inspection.problem import Problem
from engine.training import loop, optimizers

from ..core import source_code
from ..core.text import number, t
from ..core.widgets import choice, remembered
from . import choices, picture, verdicts

RACE_SHARES = (0.01, 0.1, 0.5, 0.9, 0.99, 1.01, 2, 5)
RACE_OPTIMIZERS: tuple[OptimizerName, ...] = ("gd", "momentum", "adam", "lbfgs")


def single() -> None:
    examples = choices.examples()
    with choices.toolbar():
        problem = examples.problem(choices.scaled(), choices.l2())
        alpha = choices.alpha(rate_limit(problem))
    _start_in_sidebar(problem)
    path = descend(problem, choices.start(), alpha)
    picture.show(examples, problem, {f"α = {number(alpha, 4)}": path})
    tell = {"converged": st.success, "diverged": st.error}.get(path.outcome, st.warning)
    tell(f"{verdicts.outcome(problem, path)} {verdicts.limit(problem, alpha)}")
    st.markdown(verdicts.minimum(problem))
    source_code.show(
        optimizers.gradient_descent,
        loop.descend,
        curvature.hessian,
        curvature.largest_stable_rate,
    )


def race() -> None:
    examples = choices.examples()
    with choices.toolbar():
        of_rates = choice("descent_race", ["rates", "optimizers"], size="large") == "rates"
        problem = examples.problem(choices.scaled(), choices.l2())
        runners = _rates(problem) if of_rates else _optimizers(problem)
    _start_in_sidebar(problem)
    if not runners:
        st.info(t("descent.race.nobody"))
        return
    paths = {}
    for name, (alpha, optimizer) in runners.items():
        paths[name] = descend(problem, choices.start(), alpha, optimizer)
    picture.show(examples, problem, paths)
    st.markdown(_winner(paths))
    rows = [(name, verdicts.outcome(problem, path)) for name, path in paths.items()]
    headers = [t("descent.race.runner"), t("descent.race.result")]
    st.table(pd.DataFrame(rows, columns=headers), hide_index=True, border="horizontal")
    source_code.show(*(optimizer.update for optimizer in optimizers.OPTIMIZERS.values()))


def _rates(problem: Problem) -> dict[str, tuple[float, OptimizerName]]:
    limit = rate_limit(problem)
    shares = remembered(
        st.pills,
        "descent_shares",
        [0.1, 0.5, 0.9, 1.01],
        label=t("control.descent_shares.label", limit=number(limit, 4)),
        options=RACE_SHARES,
        format_func="{:g}".format,
        selection_mode="multi",
    )
    return {f"α = {number(share * limit)}": (share * limit, "gd") for share in sorted(shares)}


def _optimizers(problem: Problem) -> dict[str, tuple[float, OptimizerName]]:
    alpha = choices.alpha(rate_limit(problem))
    return {t(f"control.optimizer.{name}"): (alpha, name) for name in RACE_OPTIMIZERS}


def _winner(paths: dict[str, Path]) -> str:
    arrived = {name: path.steps for name, path in paths.items() if path.outcome == "converged"}
    if not arrived:
        return t("descent.race.no_winner", steps=MAX_STEPS)
    name = min(arrived, key=arrived.__getitem__)
    return t(
        "descent.race.winner", name=name, steps=arrived[name], arrived=len(arrived), all=len(paths)
    )


def _start_in_sidebar(problem: Problem) -> None:
    low, high = surface.window(problem)
    st.sidebar.caption(t("descent.start"))
    with st.sidebar.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        choices.start_inputs(problem, high - low)
