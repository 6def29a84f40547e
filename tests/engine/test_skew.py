"""Class weights, measures and the threshold, against scikit-learn and numerical gradients."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.utils.class_weight import compute_class_weight

from engine import Dataset, Experiment, Network, measures, train
from engine.advice.judge.cross_validation import one_fold
from engine.advice.judge.guessing import guessing
from engine.advice.judge.trials import run_trials
from engine.model.class_weights import balanced_weights
from engine.model.gradient_check import numerical_gradient, relative_error
from engine.model.objective import Objective
from engine.model.propagation import with_bias
from engine.training.stack import Fit, fit_many

BALANCED = {"hidden": [], "l2": 2, "class_weights": "balanced"}
LOGISTIC = Experiment(model=BALANCED, training={"optimizer": "lbfgs"})
SHARES = [(0.9, 0.1), (0.1, 0.9), (0.75, 0.05, 0.2)]


def skewed(shares, size=400, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.choice(len(shares), size, p=shares)
    return Dataset(rng.normal(size=(size, 3)) + 1.5 * np.eye(3)[y], np.array(list("abc"))[y])


def their_loss(measure, actual, predicted, data):
    if measure == "error":
        return metrics.zero_one_loss(actual, predicted)
    if measure == "balanced_error":
        return 1 - metrics.balanced_accuracy_score(actual, predicted)
    if len(data.classes) > 2:
        return 1 - metrics.f1_score(actual, predicted, average="macro")
    rare = data.classes[data.class_counts.argmin()]
    return 1 - metrics.f1_score(actual, predicted, pos_label=rare)


@pytest.mark.parametrize(
    ("output", "units"), [("sigmoid", 1), ("sigmoid", 3), ("softmax", 3), ("sigmoid_squared", 1)]
)
def test_weighted_gradients_pass_the_check(output, units):
    data = skewed(SHARES[0 if units == 1 else 2], 60)
    network = Network([3, 4, units], "tanh", output)
    y = (data.y == data.classes[-units:, None]).astype(float)
    weights = balanced_weights(y)
    assert weights == pytest.approx(
        compute_class_weight("balanced", classes=data.classes, y=data.y)
    )
    objective = Objective(network, with_bias(data.X.T), y, 1, 0.1, weights)
    theta = np.random.default_rng(0).normal(size=network.weight_count)
    numerical = numerical_gradient(objective, theta, np.arange(len(theta)))
    assert relative_error(numerical, objective.gradient(theta)) < 1e-8


@pytest.mark.parametrize("shares", SHARES)
@pytest.mark.parametrize(
    "training",
    [
        {"optimizer": "lbfgs"},
        {"optimizer": "gd", "learning_rate": 1, "epochs": 1000},
        {"optimizer": "momentum", "learning_rate": 0.3, "epochs": 300},
    ],
)
def test_weighted_logistic_regression_equals_scikit_learns(shares, training):
    data = skewed(shares)
    run = train(LOGISTIC.changed(training=training), data)
    X, y = run.features(data.X), data.y
    rows = run.split.train
    theirs = LogisticRegression(C=1 / 2, class_weight="balanced", tol=1e-10).fit(X[rows], y[rows])
    assert run.predict_proba(data.X) == pytest.approx(theirs.predict_proba(X), abs=1e-4)
    weights = run.class_weights[data.class_index[rows]]
    cost = metrics.log_loss(y[rows], theirs.predict_proba(X[rows]), sample_weight=weights)
    assert run.history.train_cost.iloc[-1] == pytest.approx(cost, rel=1e-4)


def test_each_fit_of_a_stack_is_weighted_by_its_own_rows():
    data, training = skewed(SHARES[0]), {"optimizer": "adam", "epochs": 5, "batch_size": 32}
    weighted = LOGISTIC.changed(model={"hidden": [3]}, training=training)
    plain = weighted.changed(model={"class_weights": "equal"})
    fits = [Fit(e, data, np.arange(i, i + 100)) for e in (weighted, plain) for i in (0, 250)]
    together = [model.theta for model in fit_many(fits)]
    for fit, theta in zip(fits, together, strict=True):
        assert theta == pytest.approx(fit_many([fit])[0].theta, abs=1e-5)
    assert not np.allclose(together[0], together[2], atol=0.01)


@pytest.mark.parametrize("shares", SHARES)
@pytest.mark.parametrize("measure", ["error", "balanced_error", "f1"])
def test_measures_and_guessing_equal_scikit_learns(shares, measure):
    data, held = skewed(shares), np.arange(200, 400)
    experiment = LOGISTIC.changed(scoring={"threshold": 0.7, "measure": measure})
    cv = one_fold(experiment, data, np.arange(200), held)
    (trial,) = run_trials([cv])
    expected = their_loss(measure, data.y[held], trial.models[0].predict(data.X[held]), data)
    assert trial.validation.value == pytest.approx(expected)

    dummies = (DummyClassifier(strategy="constant", constant=str(c)) for c in data.classes)
    guesses = [dummy.fit(data.X, data.y).predict(data.X[held]) for dummy in dummies]
    best = min(their_loss(measure, data.y[held], guess, data) for guess in guesses)
    assert guessing(cv).level.value == pytest.approx(best)


@pytest.mark.parametrize("measure", ["balanced_error", "f1"])
def test_the_spread_of_row_losses_gives_the_standard_error(measure):
    rng = np.random.default_rng(0)
    actual = (rng.random((400, 2000)) < 0.1).astype(int)
    predicted = actual ^ (rng.random(actual.shape) < 0.15)
    samples = [measures.Answers(*pair, 2, 1) for pair in zip(actual, predicted, strict=True)]
    claimed = samples[0].row_losses(measure).std() / np.sqrt(2000)
    assert claimed == pytest.approx(np.std([each.loss(measure) for each in samples]), rel=0.15)


@pytest.mark.parametrize("shares", SHARES[:2])
@pytest.mark.parametrize("output", ["sigmoid", "softmax"])
def test_the_threshold_is_on_the_rare_class_and_leaves_training_alone(shares, output):
    data, experiment = skewed(shares), LOGISTIC.changed(model={"output": output})
    run = train(experiment.changed(scoring={"threshold": 0.8}), data)
    assert np.array_equal(run.theta, train(experiment, data).theta)
    rare = int(np.argmin(shares))
    flagged = run.predict(data.X) == data.classes[rare]
    assert np.array_equal(flagged, run.predict_proba(data.X)[:, rare] >= 0.8)
    wrong = (run.predict(data.X) != data.y)[run.split.train]
    assert run.scores["train_error"][-1] == pytest.approx(wrong.mean())


def test_the_default_measure_suits_the_data():
    auto, f1 = Experiment(), Experiment(scoring={"measure": "f1"})
    numbers = Dataset([1, 2], [1, 2], "regression")
    assert measures.measure_for(auto, skewed((0.9, 0.1))) == ("balanced_error", "skewed")
    assert measures.measure_for(auto, skewed((0.6, 0.4))) == ("error", "even")
    assert measures.measure_for(f1, skewed((0.6, 0.4))) == ("f1", "chosen")
    assert measures.measure_for(f1, numbers) == ("cost", "regression")
