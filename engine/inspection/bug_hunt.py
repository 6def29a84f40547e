"""What a gradient check shows of a planted bug, on the course's test network."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Array
from ..model.gradient_check import relative_error
from ..training.optimizers import gradient_descent
from .checking import Report, check
from .networks import course_network
from .planted_bugs import BUGS

# The first layer's gradients are tiny, so its own relative error is higher than the whole one.
RIGHT = 1e-6
ALPHA, STEPS = 0.1, 20

Symptom = Literal["right", "flipped", "wrong"]
Part = tuple[int, Literal["biases", "weights"]]  # column 0 of Θ⁽ˡ⁾, or its other columns


@dataclass(frozen=True, eq=False)
class BugEvidence:
    report: Report
    ratios: list[Array]  # backprop / numerical, shaped like the Θ matrices; 1 is right
    symptoms: dict[Part, Symptom]
    costs: Array  # J as gradient descent follows the suspect gradient


def investigate(bug: str, l2: float) -> BugEvidence:
    inspected = course_network()
    objective = BUGS[bug](inspected.network, inspected.x, inspected.y, l2)
    report = check(objective, inspected.theta)

    layers, _, columns = report.entries
    symptoms: dict[Part, Symptom] = {}
    for layer in range(1, len(inspected.network.sizes)):
        symptoms[layer, "biases"] = _symptom(report, (layers == layer) & (columns == 0))
        symptoms[layer, "weights"] = _symptom(report, (layers == layer) & (columns > 0))

    thetas = [inspected.theta]
    for _ in range(STEPS):
        thetas.append(gradient_descent(thetas[-1], objective.gradient(thetas[-1]), None, ALPHA)[0])
    ratios = inspected.network.roll(report.backprop / report.numerical)
    return BugEvidence(report, ratios, symptoms, objective.cost(np.array(thetas)))


def _symptom(report: Report, chosen: Array) -> Symptom:
    numerical, backprop = report.numerical[chosen], report.backprop[chosen]
    if relative_error(numerical, backprop) < RIGHT:
        return "right"
    return "flipped" if relative_error(numerical, -backprop) < RIGHT else "wrong"
