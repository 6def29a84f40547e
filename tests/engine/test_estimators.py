import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes, load_iris, make_moons
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import engine
from benchmarks import ROOT


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("name", ["Classifier", "Regressor"])
def test_scikit_learns_own_checks_pass_with_the_default_settings(name):
    results = check_estimator(getattr(engine, name)(), on_fail=None)
    unpassed = {r["check_name"]: r["exception"] for r in results if r["status"] != "passed"}
    unpassed.pop("check_array_api_input", None)  # it skips itself without SCIPY_ARRAY_API
    assert len(results) > 40
    assert unpassed == {}


def test_with_no_hidden_layer_they_are_ridge_and_logistic_regression():
    X, y = load_diabetes(return_X_y=True)
    ours = engine.Regressor(hidden=(), l2=3, optimizer="normal_equation", standardize=False)
    assert cross_val_score(ours, X, y) == pytest.approx(cross_val_score(Ridge(3), X, y))
    X, y = load_iris(return_X_y=True)
    ours = engine.Classifier(hidden=(), l2=2, optimizer="lbfgs", standardize=False)
    theirs = LogisticRegression(C=1 / 2, tol=1e-10)
    P, Q = (make_pipeline(StandardScaler(), m).fit(X, y).predict_proba(X) for m in (ours, theirs))
    np.testing.assert_allclose(P, Q, atol=1e-4)


def test_a_grid_search_in_two_processes_finds_that_moons_need_a_hidden_layer():
    X, y = make_moons(150, noise=0.1, random_state=0)
    pipeline = make_pipeline(StandardScaler(), engine.Classifier(epochs=np.int64(150)))
    grid = {"classifier__hidden": [(), (8,)], "classifier__l2": np.array([0.01, 100])}
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2, error_score="raise").fit(X, y)
    assert search.best_params_ == {"classifier__hidden": (8,), "classifier__l2": 0.01}
    assert search.best_score_ > 0.95


def test_it_is_train_on_every_row():
    X, y = load_iris(return_X_y=True, as_frame=True)
    model = engine.Classifier(hidden=(3,), epochs=20, random_state=7).fit(X, y)
    same = engine.Experiment(
        split={"validation": 0, "test": 0},
        model={"hidden": [3]},
        training={"epochs": 20, "seed": 7},
    )
    assert np.array_equal(model.run_.theta, engine.train(same, engine.Dataset(X, y)).theta)
    with pytest.raises(ValueError, match="same order"):
        model.predict(X[X.columns[::-1]])


def test_a_bad_setting_is_named_and_divergence_is_warned_of():
    X, y = pd.DataFrame({"a": [1.0, 2, np.nan, 4]}), [1, 2, 3, 4]
    with pytest.raises(ValueError, match=r"l2 must be greater than or equal to 0"):
        engine.Regressor(l2=-1).fit(X, y)
    with pytest.warns(ConvergenceWarning, match="lower learning_rate"):
        engine.Regressor(hidden=(), optimizer="gd", learning_rate=10).fit(X, y)


def test_heavy_libraries_load_only_when_they_are_needed():
    code = """if True:
        import sys, engine
        loaded = lambda: {"sklearn", "plotly", "streamlit", "ui"} & set(sys.modules)
        run = engine.train(engine.Experiment(training={"epochs": 2}))
        run.predict([[0, 0]]), run.link(), repr(run), dir(engine)
        assert not loaded(), loaded()
        run.plot()
        assert loaded() == {"plotly"}, loaded()
    """
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
