"""The gates and the runs of the neurons page."""

import numpy as np
import pytest

import engine
from engine.inspection.gates import GATES
from engine.inspection.hidden_layer import EPOCHS, PATTERNS, train_hidden_layer
from engine.model.propagation import hypothesis, with_bias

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
    network, theta, targets = gate = GATES[name]
    assert list(targets) == [LOGIC[name](*row) for row in gate.rows]
    h = hypothesis(network, network.roll(np.array(theta)), with_bias(np.array(gate.rows, float).T))
    assert (abs(h - targets) > 1e-4).sum() == (name == "xnor_alone")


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
