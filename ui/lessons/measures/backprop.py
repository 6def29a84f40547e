"""The figures of the backpropagation page, tab by tab."""

from dataclasses import replace

import numpy as np

from engine.data.named import load
from engine.errors import InputError
from engine.inspection import checking, networks
from engine.inspection.bug_hunt import investigate
from engine.inspection.output_layers import read_classes
from engine.inspection.trace import trace

from ...backprop import formulas, initialization
from ...core import compute
from ..controls import Controls
from ..lesson import Setup
from .figure import Figure, Figures, code, exact, real


def _inspected(controls: Controls) -> networks.InspectedNetwork:
    if controls.backprop_network == "course":
        inspected = networks.course_network(controls.backprop_activation)
    else:
        hidden = [int(units) for units in controls.backprop_hidden.split("-")]
        inspected = networks.xor_network(hidden, controls.backprop_activation)
    return replace(inspected, l2=controls.backprop_l2)


def _trace(setup: Setup) -> Figures:
    """Around the chosen weight, for the chosen example. `z` and `delta` are at the weight's end."""
    controls, inspected = setup.controls, _inspected(setup.controls)
    traced = trace(inspected.objective, inspected.theta, controls.backprop_alpha)
    layer, i, j = controls.backprop_layer, controls.backprop_row - 1, controls.backprop_column
    example = controls.backprop_example - 1
    try:
        values = {
            "weight": traced.Theta[layer][i, j],
            "input": traced.a[layer][j, example],
            "z": traced.z[layer + 1][i, example],
            "delta": traced.delta[layer + 1][i, example],
            "share": traced.share(layer, example)[i, j],
            "gradient": traced.D[layer][i, j],
            "h": traced.h[0, example],
            "loss": traced.loss[example],
        }
    except LookupError:
        raise InputError("lesson_weight", "the network has no such weight or example") from None
    if layer + 1 in traced.a:
        values["slope"] = traced.slope(layer + 1)[i, example]
    return {name: real(value) for name, value in values.items()} | {
        "new_weight": real(traced.new_Theta[layer][i, j], 4),
        "cost": real(traced.cost, 6),
        "new_cost": real(traced.new_cost, 6),
    }


def _outputs(setup: Setup) -> Figures:
    """`h` and `delta` are the true class's."""
    controls = setup.controls
    figures: Figures = {}
    z = [controls.backprop_z1, controls.backprop_z2, controls.backprop_z3]
    k = controls.backprop_label - 1
    for name in formulas.CHAIN:
        h, loss, delta = read_classes(name, z, k)
        values = {"h": h[k], "sum": h.sum(), "loss": loss, "delta": delta[k]}
        figures |= {f"{name}_{what}": real(value) for what, value in values.items()}
    return figures


def _check(setup: Setup) -> Figures:
    controls, inspected = setup.controls, _inspected(setup.controls)
    if controls.backprop_kink and controls.backprop_activation == "relu":
        inspected = inspected.on_a_kink()
    report = checking.check(inspected.objective, inspected.theta, controls.backprop_epsilon)
    errors = checking.errors_by_epsilon(inspected.objective, inspected.theta)
    best = checking.EPSILONS[np.nan_to_num(errors, nan=np.inf).argmin()]
    return {
        "verdict": code(checking.verdict(report, errors)),
        "error": real(report.relative_error, 2),
        "smooth_error": real(report.error(), 2),
        "best_epsilon": Figure(float(best), f"{best:g}"),
        "weights": exact(inspected.network.weight_count),
        "passes": exact(2 * inspected.network.weight_count),
    }


def _hunt(setup: Setup) -> Figures:
    evidence = investigate(setup.controls.backprop_bug, setup.controls.backprop_hunt_l2)
    error = evidence.report.relative_error
    return {
        "check": code("passes" if error < checking.PASS else "fails"),
        "error": real(error, 2),
        "first_cost": real(evidence.costs[0]),
        "last_cost": real(evidence.costs[-1]),
    } | {f"{part}{layer}": code(seen) for (layer, part), seen in evidence.symptoms.items()}


def _starts(setup: Setup) -> Figures:
    controls = setup.controls
    figures: Figures = {}
    starts = compute.cached(
        initialization.compare,
        setup.experiment,
        load(setup.experiment.data),
        depth=controls.backprop_depth,
        activation=controls.backprop_start_activation,
        optimizer=controls.backprop_optimizer,
    )
    for name, start in starts.items():
        figures |= {
            f"{name}_finding": code(start.finding),
            f"{name}_distinct": exact(start.distinct_units),
            f"{name}_gradient": real(start.gradient_sizes[0], 2),
            f"{name}_cost": real(start.costs[-1]),
        }
    return figures


TABS = {"trace": _trace, "outputs": _outputs, "check": _check, "hunt": _hunt, "init": _starts}
