import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import engine
from engine.advice.tuning import candidates, search
from engine.data.dataset import Split
from engine.data.splits import split_rows

OWN = engine.Experiment(data={"name": "own"})


def table(shape, m=150, seed=0, **more):
    rng = np.random.default_rng(seed)
    X, noise = rng.normal(size=(m, 3)), rng.normal(size=m)
    y = {
        "line": 5e11 + 1e9 * (X[:, 0] - X[:, 1] + noise),
        "cubic": X[:, 0] ** 3 + 0.3 * noise,
        "wave": np.sin(3 * X[:, 0]) + 0.1 * noise,
        "rare": X[:, 0] + 0.6 * noise > 1.5,
        "random": noise > 0,
    }[shape]
    return engine.Dataset(X, y, "classification" if y.dtype == bool else "regression", **more)


def chosen(result):
    (row,) = result.tried[result.tried.chosen].itertuples()
    assert row.experiment == result.experiment
    return row


@pytest.fixture
def short(monkeypatch):
    """Every stage of the search, with fewer and shorter fits."""
    monkeypatch.setattr(candidates, "NETWORKS", ((3,),))
    monkeypatch.setattr(candidates, "DEGREES", (2,))
    monkeypatch.setattr(candidates, "EPOCHS", 30)
    monkeypatch.setattr(candidates, "OTHER_EPOCHS", (10,))


@pytest.mark.parametrize(
    ("shape", "kind"), [("line", "linear"), ("cubic", "polynomial"), ("wave", "network")]
)
def test_it_finds_the_simplest_model_that_the_data_needs(shape, kind):
    result = engine.tune(OWN, table(shape, 250))
    assert (result.tried.kind[0], chosen(result).kind) == ("linear", kind)
    fresh, run = table(shape, 2000, seed=1), engine.train(result.experiment, table(shape, 250))
    least = {"line": 0.6, "cubic": 0.98, "wave": 0.9}[shape]  # at best 0.67, 0.99 and 0.98
    assert metrics.r2_score(fresh.y, run.predict(fresh.X)) > least
    assert result.beats_guessing


def test_a_network_that_wins_by_luck_gives_way_to_a_linear_model(short):
    results = [engine.tune(OWN, table("line", 60, seed)) for seed in range(8)]
    lucky = [one for one in results if one.tried[one.tried.lowest].kind.item() != "linear"]
    assert len(lucky) >= 2
    assert sum(chosen(one).kind == "linear" for one in lucky) > len(lucky) / 2


def test_the_cost_settles_a_near_tie_in_mistakes(short):
    choices = 0
    for seed in range(4):
        data = table("rare", 300, seed, given_split=Split(*np.split(np.arange(300), [150, 280])))
        result, held = engine.tune(OWN, data), data.given_split.validation
        winner, tried = chosen(result), result.tried
        alike = (tried.weights == winner.weights) & (tried.class_weights == winner.class_weights)
        costs = {
            one: metrics.log_loss(data.y[held], engine.train(one, data).predict_proba(data.X[held]))
            for one in tried.experiment[alike & tried.near_tie]
        }
        assert result.experiment == min(costs, key=costs.get)
        choices += winner.validation > tried.validation[alike].min()
    assert choices


def test_random_labels_are_not_said_to_beat_guessing(short):
    assert not engine.tune(OWN, table("random")).beats_guessing


@pytest.mark.parametrize(
    ("shape", "measure", "loss"),
    [
        ("wave", "auto", lambda y, p: metrics.mean_squared_error(y, p) / 2),
        ("rare", "error", metrics.zero_one_loss),
        ("rare", "auto", lambda y, p: 1 - metrics.balanced_accuracy_score(y, p)),
        ("rare", "f1", lambda y, p: 1 - metrics.f1_score(y, p)),
    ],
)
def test_training_any_row_gives_the_score_that_it_promised(short, shape, measure, loss):
    data = table(shape, 300, given_split=Split(*np.split(np.arange(300), [150, 280])))
    odd = OWN.changed(features={"columns": [0, 2]}, scoring={"measure": measure, "threshold": 0.9})
    result = engine.tune(odd.branched(5, 1, 7), data)
    held = data.given_split.validation
    assert result.experiment.features.columns == (0, 2)
    for row in result.tried.itertuples():
        predicted = engine.train(row.experiment, data).predict(data.X[held])
        assert loss(data.y[held], predicted) == pytest.approx(row.validation, rel=1e-4)


def test_a_rare_class_gets_class_weights_or_a_threshold(short):
    data, fresh = table("rare", 600), table("rare", 5000, seed=1)
    run = engine.train(engine.tune(OWN, data).experiment, data)
    theirs = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced"))
    theirs.fit(data.X[run.split.train], data.y[run.split.train])
    ours, reference = (
        metrics.balanced_accuracy_score(fresh.y, model.predict(fresh.X)) for model in (run, theirs)
    )
    assert run.experiment.model.class_weights == "balanced"
    assert ours > reference - 0.02
    assert engine.tune(OWN.changed(scoring={"measure": "f1"}), data).tried.threshold.min() < 0.5


@pytest.mark.parametrize(("shape", "measure"), [("wave", "auto"), ("rare", "f1")])
def test_no_change_to_a_test_rows_inputs_changes_the_search(short, monkeypatch, shape, measure):
    monkeypatch.setattr(search, "MOST_ROWS", 50)  # so that the sample is covered too
    experiment, data = OWN.changed(scoring={"measure": measure}), table(shape, 80)
    before, test = engine.tune(experiment, data), split_rows(data, OWN.split).test

    @settings(max_examples=6)
    @given(st.lists(st.floats(allow_infinity=False), min_size=3, max_size=3), st.integers(1, 16))
    def check(values, rows):
        X = data.X.copy()
        X[test[:rows]] = values
        after = engine.tune(experiment, engine.Dataset(X, data.y, data.task, allow_missing=True))
        assert after.experiment == before.experiment
        assert after.tried.equals(before.tried)

    check()


def test_progress_only_rises_and_the_result_pickles(short):
    shares = []
    result = engine.tune(OWN, table("rare"), on_progress=shares.append)
    assert (np.diff(shares) > -1e-9).all()
    assert (shares[0] < 0.05, shares[-1]) == (True, 1)
    copy = pickle.loads(pickle.dumps(result))
    assert copy.experiment == result.experiment
    assert copy.tried.equals(result.tried)


def test_copied_rows_are_left_out_without_that_being_called_a_sample(short):
    data = table("line", 40)
    result = engine.tune(OWN, engine.Dataset(np.tile(data.X, (4, 1)), [*data.y] * 4, data.task))
    assert (result.rows <= 40, result.rows_left_out) == (True, 0)


def test_a_wide_table_is_sampled_and_the_budget_holds(monkeypatch):
    monkeypatch.setattr(search, "BUDGET", 0.8)
    monkeypatch.setattr(search, "LINEAR_FIT", 0.025)
    X = np.random.default_rng(0).normal(size=(3000, 250))
    result = engine.tune(OWN, engine.Dataset(X, 3 * X[:, 0] + X[:, 1], "regression"))
    assert result.rows < 400
    assert result.rows + result.rows_left_out == 2400
    assert result.skipped > len(result.tried)
    assert result.beats_guessing


@pytest.mark.parametrize(
    ("X", "y", "task"),
    [
        ([[1], [2], [3], [4], [5]], list("aabab"), "classification"),
        ([[1], [2], [3], [4], [5], [6]], [7] * 6, "regression"),
        ([[1e100 * i, np.nan] for i in range(12)], range(12), "regression"),  # its square overflows
    ],
)
def test_awkward_tables_get_a_model(short, X, y, task):
    data = engine.Dataset(X, y, task, allow_missing=True)
    assert engine.train(engine.tune(OWN, data).experiment, data).status != "diverged"


@pytest.mark.parametrize("inputs", [3, candidates.MOST_EXACT_FEATURES + 1])
@pytest.mark.parametrize(("mean", "unit"), [(0, 1e-12), (3e5, 1e5), (1e9, 1), (0, 1e18)])
def test_the_first_model_fits_a_target_of_any_size(inputs, mean, unit):
    X = np.random.default_rng(0).normal(size=(700, inputs))
    data = engine.Dataset(X, mean + unit * (X[:, 0] - X[:, 1]), "regression")
    run = engine.train(candidates.linear_model(OWN, data), data)
    assert metrics.r2_score(data.y[run.split.test], run.predict(X[run.split.test])) > 0.99
