"""The formula, and the exported tables."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from engine import Dataset, Experiment, train
from engine.errors import InputError
from engine.export import frames
from engine.export.formula import formula

EXACT = {"model": {"hidden": [], "l2": 0}, "training": {"optimizer": "normal_equation"}}


def test_formula_is_in_the_users_units():
    run = train(Experiment(data={"name": "diabetes"}, **EXACT))
    rows = run.split.train
    expected = LinearRegression().fit(run.dataset.X[rows], run.dataset.y[rows])
    np.testing.assert_allclose(formula(run).coefficients[0], [expected.intercept_, *expected.coef_])


def test_formula_is_written_with_signs_and_names():
    X = np.random.default_rng(0).normal(size=(30, 2))
    data = Dataset(X, X @ [2, -0.5] - 3, "regression", feature_names=["size", "town=Ely"])
    written = formula(train(Experiment(**EXACT), data)).written(0)
    assert written == ["−3", "+ 2 × size", "− 0.5 × [town=Ely]"]
    with pytest.raises(InputError, match="no hidden layers"):
        formula(train(Experiment(training={"epochs": 0})))


def test_formula_writes_prices_out_in_full():
    X = np.random.default_rng(0).normal(size=(30, 3))
    data = Dataset(
        X, X @ [-85_250, 9_999.7, 3e12] + 2_470_312, "regression", feature_names=[*"abc"]
    )
    written = formula(train(Experiment(**EXACT), data)).written(0)
    assert written == ["2470312", "− 85250 × a", "+ 10000 × b", "+ 3e+12 × c"]


def test_formula_keeps_enough_digits_to_predict_with():
    years = np.linspace(1990, 2020, 40)
    data = Dataset(years, np.sin(years / 5), "regression")
    run = train(Experiment(features={"degree": 3}, **EXACT), data)
    pieces = [p.split(" × ")[0].replace("−", "-").replace(" ", "") for p in formula(run).written(0)]
    by_hand = np.polyval([float(piece) for piece in reversed(pieces)], years)
    np.testing.assert_allclose(by_hand, run.predict(years), atol=2e-3)


def test_weights_table_is_enough_to_predict_with():
    run = train(Experiment(data={"name": "iris"}, model={"hidden": [3]}, training={"epochs": 50}))
    table = frames.weights_frame(run)
    first, last = (
        t.pivot(index="i", columns="j", values="theta") for _, t in table.groupby("layer")
    )
    scaling = table[(table["layer"] == 1) & (table["i"] == 1)]
    x = (np.c_[np.ones(150), run.dataset.X] - scaling["mean"].to_numpy()) / scaling[
        "scale"
    ].to_numpy()
    z = np.c_[np.ones(150), np.tanh(x @ first.to_numpy().T)] @ last.to_numpy().T
    assert (run.dataset.classes[z.argmax(axis=1)] == run.predict(run.dataset.X)).all()


def test_history_holds_the_mid_run_changes():
    run = train(Experiment(model={"l2": 0}, training={"epochs": 4}).branched(2, 0.5, 1))
    history = frames.history_frame(run)
    assert history["alpha"].tolist() == [0.03, 0.03, 0.03, 0.5, 0.5]
    assert history["train_cost"].tolist() == run.history["train_cost"].tolist()


def test_predictions_keep_the_test_rows_back():
    X = np.arange(20.0)
    data = Dataset(X, np.where(X < 10, "low", "high"), feature_names=["predicted"])
    run = train(Experiment(training={"epochs": 50}), data)
    table = frames.predictions_frame(run, with_test=False)
    assert table["part"].value_counts().to_dict() == {"train": 12, "validation": 4}
    assert list(table)[2:] == ["actual", "predicted", "P(high)", "P(low)", "predicted′"]
    assert (table["predicted"] == run.predict(table["predicted′"].to_numpy())).all()
    assert len(frames.predictions_frame(run, with_test=True)) == 20
