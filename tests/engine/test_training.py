from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Lasso, LogisticRegression, Ridge
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neural_network import MLPClassifier

import engine
from engine import Experiment
from engine.experiment import OptimizerName
from engine.training import optimizers
from engine.training.stack import Fit, fit_many


def linear(name, optimizer="lbfgs", **model):
    experiment = Experiment(
        data={"name": name}, model={"hidden": [], **model}, training={"optimizer": optimizer}
    )
    run = engine.train(experiment)
    X = run.dataset.X[run.split.train]
    return run, X, (X - X.mean(axis=0)) / X.std(axis=0, ddof=1), run.dataset.y[run.split.train]


@pytest.mark.parametrize("optimizer", ["normal_equation", "lbfgs"])
@pytest.mark.parametrize("l2", [0.01, 10, 10_000])
def test_agrees_with_ridge(optimizer, l2):
    run, _, scaled, y = linear("diabetes", optimizer, l2=l2)
    ridge = Ridge(alpha=l2).fit(scaled, y)
    tolerance = 1e-9 if optimizer == "normal_equation" else 1e-3
    np.testing.assert_allclose(run.theta, [ridge.intercept_, *ridge.coef_], atol=tolerance)
    assert run.status == "converged"


def test_l1_agrees_with_lasso_and_gives_exact_zeros():
    run, _, scaled, y = linear("diabetes", l2=0, l1=1000)
    lasso = Lasso(alpha=1000 / len(y), tol=1e-12).fit(scaled, y)
    np.testing.assert_allclose(run.theta[1:], lasso.coef_, atol=1e-3)
    assert np.sum(run.theta == 0) == np.sum(lasso.coef_ == 0) > 0


@pytest.mark.parametrize(
    ("name", "output"), [("breast_cancer", "auto"), ("wine", "auto"), ("iris", "sigmoid")]
)
def test_agrees_with_logistic_regression(name, output):
    run, X, scaled, y = linear(name, l2=2, output=output)
    oracle = LogisticRegression(C=1 / 2, tol=1e-12, max_iter=1000)
    oracle = (OneVsRestClassifier(oracle) if output == "sigmoid" else oracle).fit(scaled, y)
    np.testing.assert_allclose(run.predict_proba(X), oracle.predict_proba(scaled), atol=1e-5)
    assert list(run.predict(X)) == list(oracle.predict(scaled))


@pytest.mark.parametrize(
    ("optimizer", "settings"),
    [
        ("gd", {"solver": "sgd", "momentum": 0}),
        ("momentum", {"solver": "sgd", "nesterovs_momentum": False}),
        ("adam", {"solver": "adam", "beta_2": optimizers.BETA_2, "epsilon": 1e-9}),
    ],
)
def test_a_network_takes_the_same_steps_as_scikit_learn(optimizer, settings):
    experiment = Experiment(
        data={"name": "iris"}, model={"hidden": [5], "l2": 1}, training={"optimizer": optimizer}
    )
    start, run = (engine.train(experiment.changed(training={"epochs": n})) for n in (0, 20))
    X, y = run.features(run.dataset.X[run.split.train]), run.dataset.y[run.split.train]
    oracle = MLPClassifier([5], "tanh", alpha=1, batch_size=90, learning_rate_init=0.03, **settings)
    oracle.partial_fit(X, y, classes=np.unique(y))
    del oracle._optimizer  # forget that first step, which only built the layers
    oracle.intercepts_ = [theta[:, 0].copy() for theta in start.thetas]
    oracle.coefs_ = [theta[:, 1:].T.copy() for theta in start.thetas]
    for _ in range(20):
        oracle.partial_fit(X, y)
    for theta, weights in zip(run.thetas, oracle.coefs_, strict=True):
        np.testing.assert_allclose(theta[:, 1:], weights.T, atol=1e-3)


@pytest.mark.parametrize("name", ["spiral", "circles", "xor", "moons"])
def test_defaults_solve_the_toy_shapes(name):
    solved = 0
    for seed in range(20):
        run = engine.train(Experiment(data={"name": name, "seed": seed}, training={"seed": seed}))
        fresh = run.dataset.toy.draw(2000, np.random.default_rng(1000 + seed))
        solved += np.mean(run.predict(fresh.X) == fresh.y) >= 0.97
    assert solved >= 19


def test_defaults_read_digits():
    run = engine.train(Experiment(data={"name": "digits"}))
    rows = np.concatenate([run.split.validation, run.split.test])
    assert np.mean(run.predict(run.dataset.X[rows]) == run.dataset.y[rows]) >= 0.95


def test_history_is_the_cost_of_the_weights_in_the_users_units():
    X = np.random.default_rng(0).normal(size=(100, 2))
    prices = 300_000 + 50_000 * np.sin(X[:, 0])
    run = engine.train(Experiment(), engine.Dataset(X, prices, "regression"))
    last = run.history.iloc[-1]
    assert list(run.history.epoch) == list(range(501))
    for rows, cost in (
        (run.split.train, last.train_cost),
        (run.split.validation, last.validation_cost),
    ):
        assert cost == pytest.approx(np.mean((run.predict(X[rows]) - prices[rows]) ** 2) / 2, 1e-3)
    assert last.train_cost < last.objective < 0.01 * prices.var()


@given(st.sampled_from(get_args(OptimizerName)), st.sampled_from([None, 1, 7]), st.integers(0, 9))
def test_stacked_fits_equal_single_fits_and_runs_repeat(optimizer, batch_size, seed):
    base = Experiment(
        data={"name": "bumps", "size": 40, "seed": seed},
        model={"hidden": [] if optimizer == "normal_equation" else [4, 3]},
        training={
            "optimizer": optimizer,
            "batch_size": batch_size,
            "epochs": 8,
            "learning_rate": 0.01,
        },
    )
    runs = [engine.train(base.changed(model={"l2": l2}, split={"seed": l2})) for l2 in (0, 1, 5)]
    stacked = fit_many([Fit(run.experiment, run.dataset, run.split.train) for run in runs])
    for run, model in zip(runs, stacked, strict=True):
        np.testing.assert_allclose(model.theta, run.theta, atol=1e-5)
        assert model.status == run.status
    assert np.array_equal(engine.train(runs[0].experiment).scores, runs[0].scores)


def test_a_mid_run_change_leaves_the_past_alone():
    plain = Experiment(training={"epochs": 40, "batch_size": 32})
    before, after = engine.train(plain), engine.train(plain.branched(15, 0.003, 1))
    assert np.array_equal(before.scores[:16], after.scores[:16])
    assert before.scores["train_cost"][16] != after.scores["train_cost"][16]
    rewound = after.experiment.branched(5, 0.1, 1)
    assert [rewound.rates_at(epoch) for epoch in (5, 6, 16)] == [(0.03, 0.1), (0.1, 1), (0.1, 1)]


@pytest.mark.parametrize(
    "settings",
    [
        {"model": {"hidden": []}},
        {"model": {"activation": "relu"}},
        {"model": {"hidden": [], "l2": 10_000}, "data": {"name": "blobs"}},
        {"model": {"hidden": []}, "features": {"degree": 12, "standardize": False}},
    ],
)
def test_divergence_stops_with_finite_weights(settings):
    explosive = {"data": {"name": "cubic"}, "training": {"optimizer": "gd", "learning_rate": 10}}
    run = engine.train(Experiment(**explosive | settings))
    assert run.status == "diverged"
    assert run.epoch < 500
    assert np.isfinite(run.theta).all()
    assert np.isfinite(run.history).all(axis=None)
