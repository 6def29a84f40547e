"""The figures of the gradient descent page, tab by tab."""

import numpy as np

from engine.data.features import polynomial_count
from engine.experiment import OptimizerName
from engine.inspection import surface
from engine.inspection.descent import Path, descend, rate_limit
from engine.inspection.growth import network_weights
from engine.inspection.problem import Problem
from engine.inspection.trace import trace

from ...descent import by_hand, choices, scaling
from ...descent.descend import RACE_OPTIMIZERS
from ..controls import Controls
from .figure import Figures, code, exact, real


def _problem(controls: Controls, scaled: bool | None = None) -> Problem:
    scaled = controls.descent_scaled if scaled is None else scaled
    return choices.sample(controls.descent_data).problem(scaled, controls.descent_l2)


def _path(path: Path, prefix: str = "") -> Figures:
    return {
        f"{prefix}outcome": code(path.outcome),
        f"{prefix}steps": exact(path.steps),
        f"{prefix}last_cost": real(path.costs[-1], 4),
    }


def _descend(controls: Controls) -> Figures:
    problem = _problem(controls)
    path = descend(problem, np.array(controls.descent_start, float), controls.descent_alpha)
    return _path(path) | {
        "first_cost": real(path.costs[0]),
        "lowest_cost": real(float(problem.cost(problem.centre)), 4),
        "limit": real(rate_limit(problem), 4),
        "curvature": real(2 / rate_limit(problem), 4),
        "theta0": real(problem.centre[0], 4),
        "theta1": real(problem.centre[1], 4),
    }


def _hand(controls: Controls) -> Figures:
    problem = _problem(controls)
    theta = problem.theta(np.array(controls.descent_start, float))
    traced = trace(problem.objective, theta, controls.descent_alpha)
    values = {"cost": traced.cost, "new_cost": traced.new_cost}
    for j in range(2):
        values |= {f"slope{j}": traced.D[1][0, j], f"new_theta{j}": traced.new_theta[j]}
    return {name: real(value, by_hand.DIGITS) for name, value in values.items()}


def _race(controls: Controls) -> Figures:
    """A runner is named after its optimiser, or its α in per cent of the limit: `at50`."""
    problem, start = _problem(controls), np.array(controls.descent_start, float)
    runners: dict[str, tuple[float, OptimizerName]]
    if controls.descent_race == "rates":
        limit = rate_limit(problem)
        runners = {f"at{100 * s:.0f}": (s * limit, "gd") for s in sorted(controls.descent_shares)}
    else:
        runners = {name: (controls.descent_alpha, name) for name in RACE_OPTIMIZERS}
    paths = {name: descend(problem, start, *runner) for name, runner in runners.items()}
    arrived = [name for name, path in paths.items() if path.outcome == "converged"]
    figures = {"winner": code(min(arrived, key=lambda name: paths[name].steps, default="none"))}
    for name, path in paths.items():
        figures |= _path(path, f"{name}_")
    return figures


def _scaling(controls: Controls) -> Figures:
    figures: Figures = {}
    for name in ("raw", "scaled"):
        problem = _problem(controls, name == "scaled")
        figures |= _path(scaling.fair_descent(problem), f"{name}_")
        figures[f"{name}_stretch"] = real(surface.stretch(problem))
    return figures


def _penalty(controls: Controls) -> Figures:
    best = _problem(controls).best
    return {"size": real(float(np.linalg.norm(best[1:]))), "theta0": real(best[0])}


def _why(controls: Controls) -> Figures:
    inputs = controls.descent_inputs
    return {
        "terms": real(polynomial_count(inputs, controls.descent_degree)),
        "weights": real(network_weights(inputs, controls.descent_hidden)),
    }


TABS = {
    "descend": _descend,
    "hand": _hand,
    "race": _race,
    "scaling": _scaling,
    "penalty": _penalty,
    "why": _why,
}
