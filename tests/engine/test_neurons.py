"""The gates and the runs of the neurons page."""

import math

import numpy as np
import pytest

import engine
from engine.inspection.gates import GATES
from engine.inspection.hidden_layer import EPOCHS, PATTERNS, train_hidden_layer
from engine.inspection.neuron import read_neuron

LOGIC = {
    "and": lambda p, q: p and q,
    "or": lambda p, q: p or q,
    "not": lambda p: not p,
    "nor": lambda p, q: not (p or q),
    "xnor_alone": lambda p, q: p == q,
    "xnor": lambda p, q: p == q,
}


@pytest.mark.parametrize("name", GATES)
def test_a_gates_weights_give_its_truth_table(name):
    _, theta, targets = gate = GATES[name]
    assert list(targets) == [LOGIC[name](*row) for row in gate.rows]
    wrong = name == "xnor_alone"
    assert (abs(gate.outputs(theta) - targets) > 1e-4).sum() == wrong
    assert (gate.rows_right(theta), gate.rows_right([0] * len(theta))) == (len(targets) - wrong, 0)


def test_one_neuron_by_hand():
    h = 1 / (1 + math.exp(-1))
    sigmoid = read_neuron("sigmoid", (-1, 1.5, 1), (2, -1), y=0)
    assert sigmoid == pytest.approx((1, h, h * (1 - h), -math.log(1 - h)))
    assert read_neuron("relu", (0, 1, 1), (2, 1), y=1) == (3, 3, 1, 2)
    assert read_neuron("relu", (-0.3, 0.1, 0), (3, 0), y=1) == (0, 0, 0, 0.5)


@pytest.mark.parametrize("name", PATTERNS)
def test_the_opening_run_is_an_ordinary_one_and_parts_the_classes(name):
    run, theta = train_hidden_layer(name, PATTERNS[name].fewest_units, "tanh", seed=0)
    assert len(theta) == len(run.scores) == EPOCHS + 1
    assert run.scores["train_error"][0] > 0.3
    assert (run.predict(run.dataset.X) == run.dataset.y).all()
    shorter = engine.train(run.experiment.changed(training={"epochs": 30}), run.dataset)
    np.testing.assert_array_equal(theta[30], shorter.theta)


@pytest.mark.parametrize(("name", "activation"), [("circles", "tanh"), ("xor", "linear")])
def test_too_few_units_or_linear_ones_do_not(name, activation):
    assert train_hidden_layer(name, 2, activation, seed=0).run.scores["train_error"].min() > 0.05
