"""Linear regression works on a target of any size."""

import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge

import engine
from engine.export.formula import formula
from engine.export.script import numpy_script
from engine.training.stack import Fit, fit_many

SIZES = [1e-9, 1e-5, 1, 1e5, 1e15]


def houses(size, offset=0):
    rng = np.random.default_rng(0)
    X = rng.normal([2000, 3], [800, 1], (60, 2))
    y = 1 + X @ [1e-3, -0.2] + rng.normal(0, 0.2, 60)
    return engine.Dataset(X, size * (y + offset), task="regression")


def linear(optimizer="adam", l2=0.0, l1=0.0, **training):
    return engine.Experiment(
        data={"name": "own"},
        model={"hidden": [], "l2": l2, "l1": l1},
        training={"optimizer": optimizer, "epochs": 400, **training},
    )


def fitted(oracle, run, size):
    """The oracle's predictions for every row, in units of `size`."""
    features, rows = run.features(run.dataset.X), run.split.train
    return oracle.fit(features[rows], run.dataset.y[rows] / size).predict(features)


@pytest.mark.parametrize("offset", [0, 1e4])
@pytest.mark.parametrize("optimizer", ["gd", "momentum", "adam", "lbfgs", "normal_equation"])
def test_every_optimiser_reaches_the_least_squares_fit(optimizer, offset):
    for size in SIZES:
        data = houses(size, offset)
        run = engine.train(linear(optimizer, l2=2, learning_rate=0.1, epochs=300), data)
        assert run.predict(data.X) / size == pytest.approx(fitted(Ridge(2), run, size), abs=0.01)


@pytest.mark.parametrize("optimizer", ["adam", "lbfgs"])
@pytest.mark.parametrize("size", [1e-9, 1, 1e3])
def test_the_l1_penalty_stays_in_the_users_units(optimizer, size):
    run = engine.train(linear(optimizer, l1=3 * size), houses(size))
    lasso = fitted(Lasso(3 / len(run.split.train)), run, size)
    assert run.predict(run.dataset.X) / size == pytest.approx(lasso, abs=0.02)


def test_a_stack_scales_each_model_to_its_own_target():
    fits = [Fit(linear(), houses(size), np.arange(60)) for size in SIZES]
    thetas = [model.theta / size for model, size in zip(fit_many(fits), SIZES, strict=True)]
    assert np.ptp(thetas, axis=0).max() < 0.01


def test_the_setting_leaves_other_training_as_it_was():
    plain = {"scale_to_target": False}
    for experiment in (linear("gd", epochs=3), linear(epochs=3).changed(model={"hidden": [3]})):
        on, off = (
            engine.train(e, houses(1e5)) for e in (experiment, experiment.changed(training=plain))
        )
        assert np.array_equal(on.theta, off.theta)


def test_a_constant_target_is_fitted_exactly():
    data = engine.Dataset(houses(1).X, np.full(60, 0.1), task="regression")
    run = engine.train(linear(), data)
    assert run.status == "finished"
    assert run.predict(data.X) == pytest.approx(0.1)


def test_the_formula_and_the_script_are_in_the_users_units(capsys):
    run = engine.train(linear(epochs=20), houses(1e5))
    (theta,) = formula(run).coefficients
    assert theta[0] + run.dataset.X @ theta[1:] == pytest.approx(run.predict(run.dataset.X))
    exec(numpy_script(run), {"__name__": "__main__"})
    assert f"train_cost {run.scores['train_cost'][-1]:.6g}" in capsys.readouterr().out


def test_a_sweep_over_depth_reaches_a_large_target_with_no_layers():
    network = engine.Experiment(
        data={"name": "own"}, model={"hidden": [2]}, training={"epochs": 150}
    )
    curve = engine.validation_curve(network, houses(1e15), parameter="depth", values=[0], folds=2)
    assert curve["train_cost"].max() < 0.03e30


@pytest.mark.parametrize("offset", [0, -1e4])
@pytest.mark.parametrize("size", SIZES)
def test_the_defaults_fit_any_target(size, offset):
    data, experiment = houses(size, offset), engine.Experiment(model={"hidden": []})
    estimator = engine.Regressor(hidden=()).fit(data.X, data.y)
    for run in (engine.train(experiment, data), estimator.run_):
        assert run.predict(data.X) / size == pytest.approx(fitted(Ridge(0.1), run, size), abs=0.01)
    curve = engine.learning_curve(experiment, data, sizes=[20], folds=2)
    assert curve["train_cost"].max() < 0.04 * size**2


def test_the_defaults_price_the_courses_houses(reference):
    data = engine.read_table(reference / "course/ex1data2.txt").to_dataset()
    run = engine.train(engine.Experiment(model={"hidden": []}), data)
    assert run.predict(data.X) == pytest.approx(fitted(Ridge(0.1), run, 1), rel=0.005)
