import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine.data.named import load
from engine.errors import InputError
from engine.inspection import checking, networks, starts
from engine.inspection.bug_hunt import investigate
from engine.inspection.output_layers import read_classes, read_positive
from engine.inspection.planted_bugs import BUGS
from engine.inspection.trace import steps, trace
from engine.model.network import unroll
from engine.model.propagation import with_bias
from engine.training.run import Trainer

G = {
    "sigmoid": (lambda z: 1 / (1 + math.exp(-z)), lambda z: 1 / (2 + 2 * math.cosh(z))),
    "tanh": (math.tanh, lambda z: math.cosh(z) ** -2),
    "relu": (lambda z: max(z, 0), lambda z: float(z > 0)),
    "linear": (lambda z: z, lambda z: 1),
}


def by_hand(inspected):
    """Δ and D as the lectures give them: an example, a unit and a weight at a time."""
    network, thetas = inspected.network, inspected.network.roll(inspected.theta)
    g, slope = G[network.activation]
    Deltas = [np.zeros(theta.shape) for theta in thetas]
    for x, y in zip(inspected.x.T, inspected.y.T, strict=True):
        a, z = [list(x)], []
        for theta in thetas:
            z.append([sum(w * v for w, v in zip(row, a[-1], strict=True)) for row in theta])
            a.append([1, *map(g, z[-1])])
        h = {
            "linear": z[-1],
            "softmax": [math.exp(v) / sum(map(math.exp, z[-1])) for v in z[-1]],
        }.get(network.output, [G["sigmoid"][0](v) for v in z[-1]])
        delta = [h_k - y_k for h_k, y_k in zip(h, y, strict=True)]
        if network.output == "sigmoid_squared":
            delta = [d * h_k * (1 - h_k) for d, h_k in zip(delta, h, strict=True)]
        for n in reversed(range(len(thetas))):
            for i, j in np.ndindex(thetas[n].shape):
                Deltas[n][i, j] += delta[i] * a[n][j]
            if n:
                delta = [
                    sum(thetas[n][i, j + 1] * d for i, d in enumerate(delta)) * slope(z_j)
                    for j, z_j in enumerate(z[n - 1])
                ]
    m = inspected.x.shape[1]
    Ds = [Delta / m for Delta in Deltas]
    for D, theta in zip(Ds, thetas, strict=True):
        D[:, 1:] += (inspected.l2 * theta[:, 1:] + inspected.l1 * np.sign(theta[:, 1:])) / m
    return Deltas, Ds


@given(
    st.lists(st.integers(1, 4), min_size=2, max_size=5),
    st.sampled_from(list(G)),
    st.sampled_from(["linear", "sigmoid", "softmax", "sigmoid_squared"]),
    st.integers(0, 1000),
)
def test_a_loop_over_examples_gives_the_same_sums(sizes, activation, output, seed):
    rng, network = np.random.default_rng(seed), engine.Network(sizes, activation, output)
    x, y = rng.normal(size=(sizes[0], 6)), np.eye(sizes[-1])[:, rng.integers(sizes[-1], size=6)]
    theta = rng.normal(0, 0.7, network.weight_count)
    inspected = networks.InspectedNetwork(network, theta, with_bias(x), y, 6, *rng.uniform(0, 3, 2))
    traced, (Deltas, Ds) = trace(inspected.objective, theta, 0.1), by_hand(inspected)
    for layer, (Delta, D) in enumerate(zip(Deltas, Ds, strict=True), 1):
        assert traced.Delta[layer] == pytest.approx(Delta, abs=1e-10)
        assert traced.D[layer] == pytest.approx(D, abs=1e-10)
        assert sum(traced.share(layer, i) for i in range(6)) == pytest.approx(Delta, abs=1e-10)
        assert traced.penalty[layer] == pytest.approx(D - Delta / 6, abs=1e-10)


@pytest.mark.parametrize("name", ["spiral", "iris", "sine"])
def test_the_trace_is_a_step_of_training_to_the_last_bit(name):
    experiment = engine.Experiment(
        data={"name": name}, model={"l2": 2, "l1": 0.5}, training={"optimizer": "gd", "epochs": 3}
    )
    trainer, before = Trainer(experiment), engine.train(experiment)
    after = engine.train(experiment.changed(training={"epochs": 4}))
    traced = trace(trainer.objective(l2=2), before.theta, experiment.training.learning_rate)
    assert np.array_equal(traced.new_theta, after.theta)

    # The page traces the same network in float64, which changes only the rounding.
    inspected = networks.model_network(before, before.dataset, before.split.train)
    shown = trace(replace(inspected, l2=2, l1=0.5).objective, inspected.theta, traced.alpha)
    assert shown.new_theta == pytest.approx(after.theta, abs=1e-6)
    costs = np.array([shown.cost, shown.new_cost]) * before.targets.cost_scale
    assert costs == pytest.approx(after.history.objective[3:], rel=1e-5)


def test_steps_go_forward_and_then_back():
    order = " ".join(f"{kind}{layer}" for kind, layer in steps(engine.Network([2, 3, 3, 1])))
    assert order == (
        "input1 z2 a2 z3 a3 z4 h4 loss4 output_delta4 delta3 delta2 "
        "Delta3 Delta2 Delta1 D3 D2 D1 update3 update2 update1 J4"
    )


def test_an_edit_changes_one_weight_of_a_copy():
    inspected = networks.xor_network()
    changed = inspected.edited({(2, 1, 3): 9.0}).theta != inspected.theta
    assert networks.entries(inspected.network)[:, changed].T.tolist() == [[2, 1, 3]]


def test_overflowing_weights_are_refused():
    inspected = networks.xor_network((3, 3), "linear")
    with pytest.raises(InputError, match="overflows"):
        trace(inspected.objective, inspected.theta * 1e200, 1)


def judged(inspected, epsilon=1e-4, objective=None):
    objective = objective or inspected.objective
    report = checking.check(objective, inspected.theta, epsilon)
    return report, checking.verdict(report, checking.errors_by_epsilon(objective, inspected.theta))


@pytest.mark.parametrize("l2", [0, 1, 3])
def test_the_real_gradient_passes_on_the_course_s_network(l2):
    report, verdict = judged(replace(networks.course_network(), l2=l2))
    assert report.relative_error < 1e-9
    assert (len(report.indices), verdict) == (38, "agree")


def test_the_course_s_network_has_its_published_gradient():
    inspected = replace(networks.course_network(), l2=3)
    D = trace(inspected.objective, inspected.theta, 0).D
    assert D[1][:3, 1] == pytest.approx([-0.016768, 0.039433, 0.059336], abs=1e-6)
    assert D[2][:, 0] == pytest.approx([0.31454, 0.11106, 0.097401], abs=1e-5)


def test_a_poor_epsilon_is_blamed_rather_than_the_gradient():
    inspected = networks.xor_network()
    assert judged(inspected, 0.1)[1] == "truncation"
    assert judged(inspected, 1e-12)[1] == "round_off"
    errors = checking.errors_by_epsilon(inspected.objective, inspected.theta)
    assert errors[-1] / errors[-2] == pytest.approx(100, rel=0.05)
    assert errors[0] > 1000 * errors.min()


@pytest.mark.parametrize("activation", list(G))
@pytest.mark.parametrize("epsilon", [1e-12, 1e-9, 1e-6, 1e-3, 1e-2, 1e-1])
def test_the_real_gradient_is_never_called_wrong(activation, epsilon):
    inspected = replace(networks.xor_network((3, 3), activation), l2=1, l1=0.5)
    assert judged(inspected, epsilon)[1] != "disagree"


def test_a_relu_kink_is_explained():
    inspected = networks.course_network("relu")
    assert judged(inspected)[1] == "agree"
    report, verdict = judged(inspected.on_a_kink())
    assert verdict == "kink"
    assert report.relative_error > 1e-4 > 1e-9 > report.error()
    assert report.entries[:, report.kinked].T.tolist() == [[1, 1, j] for j in range(4)]


def test_the_corner_of_the_l1_penalty_is_a_kink_too():
    inspected = replace(networks.xor_network().edited({(1, 1, 1): 3e-5}), l1=1)
    assert judged(inspected)[1] == "kink"


def test_at_a_minimum_only_rounding_is_left_to_compare():
    experiment = engine.Experiment(
        data={"name": "line", "noise": 1, "size": 20},
        model={"hidden": [], "l2": 0},
        training={"optimizer": "normal_equation"},
    )
    run = engine.train(experiment)
    assert judged(networks.model_network(run, run.dataset, run.split.train))[1] == "flat"


def test_a_large_network_has_a_sample_checked_from_every_layer():
    experiment = engine.Experiment(data={"name": "digits"})
    inspected = networks.small_network(experiment, load(experiment.data), None, (128, 2)).thinned(5)
    report = checking.check(inspected.objective, inspected.theta, limit=30)
    assert np.bincount(report.entries[0]).tolist() == [0, 10, 10, 10]
    assert report.relative_error < 1e-7


def test_every_bug_is_caught_and_leaves_its_own_pattern():
    evidence = {bug: [investigate(bug, l2) for l2 in (0, 3)] for bug in BUGS}
    for bug, (_, penalized) in evidence.items():
        assert (penalized.report.relative_error > 0.01) == (bug != "none")
    for first, second in combinations(evidence.values(), 2):
        assert first[1].symptoms != second[1].symptoms


@pytest.mark.parametrize("bug", [bug for bug in BUGS if bug != "none"])
def test_no_bug_is_excused_as_rounding(bug):
    inspected = networks.course_network()
    faulty = BUGS[bug](inspected.network, inspected.x, inspected.y, 3)
    assert judged(inspected, objective=faulty)[1] == "disagree"


def test_the_bugs_show_as_the_notes_say():
    def wrong(bug, l2):
        return [part for part, seen in investigate(bug, l2).symptoms.items() if seen != "right"]

    assert investigate("extra_slope", 0).report.relative_error == pytest.approx(0.60, abs=0.005)
    assert wrong("penalty_not_averaged", 0) == []
    penalized = investigate("penalty_not_averaged", 3)
    assert penalized.report.relative_error == pytest.approx(0.56, abs=0.006)
    assert wrong("bias_penalized", 3) == [(1, "biases"), (2, "biases")]
    assert wrong("missing_slope", 0) == [(1, "biases"), (1, "weights")]
    assert (np.diff(investigate("wrong_sign", 0).costs) > 0).all()
    assert unroll(investigate("wrong_sign", 0).ratios) == pytest.approx(-1)
    assert investigate("flipped_sigmoid", 0).ratios[1] == pytest.approx(-1)


def test_the_flipped_sigmoid_is_what_typing_it_would_give():
    inspected = networks.course_network()
    first, second = inspected.network.roll(inspected.theta)
    h = 1 / (1 + np.exp(second @ with_bias(1 / (1 + np.exp(first @ inspected.x)))))
    cost = -(inspected.y * np.log(h) + (1 - inspected.y) * np.log(1 - h)).sum() / 5
    assert investigate("flipped_sigmoid", 0).costs[0] == pytest.approx(cost)


@pytest.mark.parametrize("output", ["sigmoid", "softmax", "sigmoid_squared"])
def test_each_output_s_delta_is_the_slope_of_its_loss(output):
    z = np.array([2.0, -1.0, 0.5])
    slopes = [
        (read_classes(output, z + d, 1).loss - read_classes(output, z - d, 1).loss) / 2e-6
        for d in 1e-6 * np.eye(3)
    ]
    assert read_classes(output, z, 1).delta == pytest.approx(slopes, abs=1e-8)


def test_an_equal_start_is_named_as_such_even_if_rounding_parts_its_units():
    experiment = engine.Experiment(data={"name": "digits"})
    inspected = networks.small_network(experiment, load(experiment.data), None, (8,))
    found = starts.compare_starts(inspected.thinned(150), "adam")
    for start in (found["zero"], found["constant"]):
        assert start.finding == ("identical" if start.distinct_units == 1 else "parted")


def test_squared_error_hardly_pushes_a_confidently_wrong_unit():
    z = np.array([-8.0])
    assert read_positive("sigmoid", z).delta == pytest.approx(-1, abs=1e-3)
    assert read_positive("sigmoid_squared", z).delta == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize(
    ("activation", "zero", "huge"),
    [
        ("tanh", "no_gradient", "saturated"),
        ("sigmoid", "identical", "saturated"),
        ("relu", "no_gradient", "exploding"),
    ],
)
def test_only_the_good_start_is_healthy(activation, zero, huge):
    experiment = engine.Experiment(data={"name": "circles"})
    inspected = networks.small_network(
        experiment, load(experiment.data), None, (8,) * 3, activation
    )
    found = starts.compare_starts(inspected.thinned(100), "adam")
    findings = [start.finding for start in found.values()]
    assert findings == [zero, "identical", "vanishing", "healthy", huge]
    assert [found[name].distinct_units for name in ("zero", "constant", "good")] == [1, 1, 8]
    assert found["good"].costs[-1] < 0.05 < 0.4 < found["constant"].costs[-1]
