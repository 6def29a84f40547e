import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine.model.activations import ACTIVATIONS
from engine.model.initialization import initial_theta
from engine.model.objective import Objective
from engine.model.outputs import OUTPUTS
from engine.model.propagation import with_bias
from engine.training import parts


def problem(sizes, activation="tanh", output="softmax", seed=0):
    rng = np.random.default_rng(seed)
    network = engine.Network(sizes, activation, output)
    thetas = [rng.normal(0, 0.7, shape) for shape in network.shapes]
    Y = np.eye(sizes[-1] + (sizes[-1] == 1))[:, : sizes[-1]]
    return network, thetas, rng.normal(size=(7, sizes[0])), Y[rng.integers(len(Y), size=7)]


@pytest.mark.parametrize("penalty", [{}, {"l2": 2}, {"l1": 2}, {"l2": 1, "l1": 0.5}])
@pytest.mark.parametrize("output", OUTPUTS)
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_backprop_matches_central_differences(activation, output, penalty):
    case = problem([3, 4, 5, 1 if output == "linear" else 3], activation, output)
    assert engine.check_gradient(*case, **penalty).relative_error < 1e-7


@given(st.lists(st.integers(1, 5), min_size=2, max_size=8), st.integers(0, 99))
def test_backprop_is_right_for_any_shape(sizes, seed):
    case = problem(sizes, output="sigmoid", seed=seed)
    assert engine.check_gradient(*case, l2=0.5).relative_error < 1e-6


@pytest.mark.parametrize(
    ("output", "theta", "Y", "cost"),
    [
        ("sigmoid", [[0, 1000]], [[0]], 1000),
        ("sigmoid", [[0, -1000]], [[1]], 1000),
        ("sigmoid", [[0, 1000]], [[1]], 0),
        ("softmax", [[0, 1000], [0, -1000]], [[0, 1]], 2000),
        ("sigmoid_squared", [[0, -1000]], [[1]], 0.5),
    ],
)
def test_losses_are_exact_when_saturated(output, theta, Y, cost):
    network = engine.Network([1, len(theta)], output=output)
    found, gradients = engine.cost_and_gradient(network, [theta], [[1]], Y)
    assert found == cost
    assert np.isfinite(gradients[0]).all()


def test_biases_are_in_neither_penalty():
    case = problem([3, 4, 2])
    (plain, before), (cost, after) = (engine.cost_and_gradient(*case, l2=s, l1=s) for s in (0, 3))
    weights = np.concatenate([theta[:, 1:].ravel() for theta in case[1]])
    assert cost - plain == pytest.approx(3 / 14 * weights @ weights + 3 / 7 * abs(weights).sum())
    assert all(np.array_equal(a[:, 0], b[:, 0]) for a, b in zip(before, after, strict=True))


def test_equal_mini_batches_average_to_the_full_gradient():
    network, _, X, Y = problem([3, 4, 2])
    x, y, theta = with_bias(X.T), Y.T, initial_theta(network, "he", 0)
    objective = Objective(network, x, y, l2=5, l1=1)
    singles = [objective.backpropagate(theta, x[:, [i]], y[:, [i]])[1] for i in range(7)]
    np.testing.assert_allclose(np.mean(singles, axis=0), objective.gradient(theta))


@pytest.mark.parametrize("output", OUTPUTS)
def test_data_taken_in_parts_gives_the_same_cost_and_gradient(output, monkeypatch):
    case = problem([3, 4, 2], output=output)
    cost, gradients = engine.cost_and_gradient(*case, l2=2, l1=1)
    monkeypatch.setattr(parts, "VALUES_PER_PART", 18)
    assert len(parts.parts(case[0], 7)) == 3
    cost_in_parts, in_parts = engine.cost_and_gradient(*case, l2=2, l1=1)
    assert cost_in_parts == pytest.approx(cost, rel=1e-12)
    for found, expected in zip(in_parts, gradients, strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-12)


@pytest.mark.parametrize(
    ("scheme", "variance"),
    [("he", 2 / 400), ("xavier", 2 / 500), ("small", 0.12**2 / 3), ("zeros", 0)],
)
def test_starting_weights_have_the_stated_variance(scheme, variance):
    network = engine.Network([400, 100, 10])
    weights = network.roll(initial_theta(network, scheme, 0))[0][:, 1:]
    assert weights.var() == pytest.approx(variance, rel=0.03)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda n, t, X, Y: (n, t, X[:, :2], Y), "columns in X"),
        (lambda n, t, X, Y: (n, t, X, Y[:3]), "shape of Y"),
        (lambda n, t, X, Y: (n, t[:1], X, Y), "thetas"),
        (lambda n, t, X, Y: (n, t, X * np.nan, Y), "NaN"),
        (lambda n, t, X, Y: (n, t, X, Y, -1), "l2"),
        (lambda *_: engine.Network([3]), "sizes"),
        (lambda *_: engine.Network([3, 1], activation="swish"), "activation"),
        (lambda *_: engine.Network([10**6, 10**6, 1]), "weights"),
    ],
)
def test_bad_arguments_are_refused_with_the_cause(spoil, cause):
    with pytest.raises(ValueError, match=cause):
        engine.cost_and_gradient(*spoil(*problem([3, 4, 2])))


def test_an_activations_traits_follow_from_its_equations():
    assert {"tanh", "sigmoid"} <= {name for name, g in ACTIVATIONS.items() if g.saturates}
    assert [ACTIVATIONS[name].has_kink for name in ("relu", "tanh", "linear")] == [1, 0, 0]
    assert not ACTIVATIONS["relu"].saturates
