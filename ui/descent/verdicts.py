"""What became of a descent, in words."""

from engine.inspection.descent import Path, rate_limit
from engine.inspection.problem import Problem

from ..core.text import number, t
from .choices import parameter_names


def outcome(problem: Problem, path: Path) -> str:
    code = "endless" if path.outcome == "descending" and not problem.has_minimum else path.outcome
    return t(
        f"descent.outcome.{code}",
        steps=path.steps,
        first=number(path.costs[0]),
        last=number(path.costs[-1], 4),
        lowest=number(float(problem.cost(problem.centre)), 4),
    )


def limit(problem: Problem, alpha: float) -> str:
    largest = rate_limit(problem)
    return t(
        "descent.limit.linear" if problem.is_linear else "descent.limit.logistic",
        curvature=number(2 / largest, 4),
        limit=number(largest, 4),
        share=number(alpha / largest),
    )


def minimum(problem: Problem) -> str:
    if not problem.has_minimum:
        return t("descent.no_minimum")
    values = zip(parameter_names(problem), problem.centre, strict=True)
    return t(
        "descent.minimum.linear" if problem.is_linear else "descent.minimum.logistic",
        theta=", ".join(f"{name} = {number(value, 4)}" for name, value in values),
    )
