"""Tables that once got a wrong verdict: skewed, random, repeated, and with placeholder targets."""

import pickle

import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import make_classification
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks import real_tables
from benchmarks.truth import advice_for
from engine import Dataset, Experiment, diagnose, learning_curve, train
from engine.advice.judge.cross_validation import plan_cross_validation
from engine.advice.verdict.ranking import try_remedy

LINEAR = Experiment(data={"name": "own"}, model={"hidden": []}, training={"epochs": 100})
NETWORK = LINEAR.changed(model={"hidden": [16], "l2": 0}, training={"epochs": 200})
SKEWED = Dataset(*make_classification(500, 6, weights=[0.92], class_sep=0.7, random_state=1))


def advice(experiment, data, folds=5):
    diagnosis = advice_for(experiment, data, folds)
    return diagnosis, diagnosis.recommended


def random_labels(seed, rows=120):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(rows, 8)), rng.integers(2, size=rows)


@pytest.mark.parametrize(
    ("measure", "column", "score"),
    [
        ("auto", "validation_balanced_error", metrics.balanced_accuracy_score),
        ("error", "validation_error", metrics.accuracy_score),
        ("f1", "validation_f1_loss", metrics.f1_score),
    ],
)
def test_the_chosen_measure_drives_the_verdict_and_the_curves(measure, column, score):
    experiment = LINEAR.changed(model={"class_weights": "balanced"}, scoring={"measure": measure})
    cv, diagnosis = plan_cross_validation(experiment, SKEWED), diagnose(experiment, SKEWED)
    expected = [
        1 - score(SKEWED.y[rows], model.predict(SKEWED.X[rows]))
        for (_, rows), model in zip(cv.folds, diagnosis.trial.models, strict=True)
    ]
    assert diagnosis.validation.value == pytest.approx(np.mean(expected))
    curve = learning_curve(experiment, SKEWED, sizes=[cv.train_size])
    assert list(curve[column]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("measure", "cures"),
    [("auto", {"class_weights"}), ("f1", {"class_weights", "other_threshold"})],
)
def test_a_model_that_ignores_the_rare_class_is_told_what_to_do(measure, cures):
    ignoring = LINEAR.changed(model={"l2": 100}, scoring={"measure": measure})
    diagnosis, best = pickle.loads(pickle.dumps(advice(ignoring, SKEWED)))
    assert diagnosis.verdict != "good_fit"
    assert diagnosis.only_guesses
    assert best.remedy in cures
    assert best.finding == "helps"


@pytest.mark.parametrize("measure", ["auto", "error"])
@pytest.mark.parametrize("name", ["loans.csv", "Default.xlsx", "haberman.csv", "breast-cancer.csv"])
def test_the_commonest_answer_is_never_a_good_fit(reference, name, measure):
    sample, _ = real_tables.sample_and_rest(real_tables.load(name), 0)
    flat = LINEAR.changed(model={"l2": 1000}, scoring={"measure": measure})
    assert len(set(train(flat, sample).predict(sample.X))) == 1
    assert diagnose(flat, sample, folds=3).verdict != "good_fit"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("experiment", [LINEAR, NETWORK], ids=["linear", "network"])
def test_random_labels_have_no_signal(experiment, seed):
    assert diagnose(experiment, Dataset(*random_labels(seed))).verdict == "no_signal"


def test_a_plain_pattern_in_fifty_rows_is_a_signal():
    few = Experiment(data={"name": "circles", "size": 50, "noise": 0.3, "seed": 5101})
    data = train(few.changed(training={"epochs": 0})).dataset
    quadratic = LINEAR.changed(
        features={"degree": 2}, split={"seed": 5101}, training={"optimizer": "lbfgs"}
    )
    diagnosis = diagnose(quadratic, Dataset(data.X, data.y))
    assert diagnosis.baseline.level.value <= diagnosis.guessing / 2
    assert diagnosis.verdict != "no_signal"


def test_no_remedy_beats_guessing_on_a_random_target():
    X, _ = random_labels(0)
    diagnosis, best = advice(NETWORK, Dataset(X[:, 1:], X[:, 0], "regression"))
    assert (diagnosis.verdict, best.finding, best.beats_guessing) == ("no_signal", "helps", False)


def test_random_labels_repeated_four_times_have_no_signal():
    X, y = random_labels(0)
    repeated = Dataset(np.tile(X, (4, 1)), np.tile(y, 4))
    assert train(NETWORK, repeated).score(X, y)[1] < 0.1  # from memory
    diagnosis = diagnose(NETWORK, repeated)
    assert diagnosis.verdict == "no_signal"
    assert diagnosis.validation.value == pytest.approx(0.5, abs=0.12)


def test_rows_that_repeat_by_nature_all_count():
    X = np.random.default_rng(0).integers(3, size=(300, 3))
    assert len(plan_cross_validation(LINEAR, Dataset(X, X.sum(axis=1) > 3)).rows) == 240


@pytest.mark.parametrize("experiment", [LINEAR, NETWORK], ids=["linear", "network"])
def test_two_placeholder_targets_are_blamed_and_not_the_model(experiment):
    X, _ = random_labels(0, 200)
    y = 3 * X[:, 0] + X[:, 1]
    sound = Dataset(X[:, :1], y, "regression")
    assert diagnose(experiment, sound).verdict == "good_fit"
    y[plan_cross_validation(experiment, sound).rows[[3, 50]]] = -9999
    diagnosis, best = advice(experiment, Dataset(X[:, :1], y, "regression"), folds=3)
    assert (diagnosis.verdict, diagnosis.wild_targets.rows, best) == ("borderline", 2, None)


def test_three_points_matter_where_none_need_be_lost():
    X = np.random.default_rng(0).uniform(-1, 1, (1500, 2))
    kept = X[np.abs(X[:, 0] - 0.25 * X[:, 1] ** 2) > 0.03]
    diagnosis = diagnose(LINEAR, Dataset(kept, kept[:, 0] > 0.25 * kept[:, 1] ** 2), converge=True)
    assert 4 * diagnosis.baseline.level.value < diagnosis.validation.value < 0.05
    assert diagnosis.verdict != "good_fit"


@pytest.mark.parametrize("name", ["early_stopping", "no_hidden_layers"])
def test_the_cheap_cures_for_variance_help_on_fresh_rows(name):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2150, 5))
    y = X[:, 0] + rng.normal(size=len(X))
    data = Dataset(X[:150], y[:150], "regression")
    cv = plan_cross_validation(NETWORK, data)
    attempt = try_remedy(cv, diagnose(NETWORK, data), name)
    assert attempt.finding == "helps"
    before, after = (
        train(e, data).score(X[150:], y[150:])[0] for e in (NETWORK, attempt.experiment)
    )
    assert after < 0.75 * before


def test_following_the_advice_on_loans_matches_weighted_logistic_regression(reference):
    data = real_tables.load("loans.csv")
    experiment = NETWORK.changed(model={"hidden": [8, 8], "l2": 0.03})
    for _ in range(4):
        _, best = advice(experiment, data)
        if best is None or best.finding != "helps":
            break
        experiment = best.experiment
    run = train(experiment, data)
    rows, unseen = run.split.train, np.r_[run.split.validation, run.split.test]
    rival = make_pipeline(
        SimpleImputer(), StandardScaler(), LogisticRegression(class_weight="balanced")
    ).fit(data.X[rows], data.y[rows])
    ours, theirs = (
        1 - metrics.balanced_accuracy_score(data.y[unseen], model.predict(data.X[unseen]))
        for model in (run, rival)
    )
    assert ours < theirs + 0.02


def test_a_wide_table_learnt_by_heart_still_gets_back_the_columns_left_out():
    wide = Dataset(*make_classification(100, 30, random_state=0))

    def obstacle(experiment):
        cv, diagnosis = plan_cross_validation(experiment, wide), diagnose(experiment, wide)
        assert diagnosis.train.value == 0
        return try_remedy(cv, diagnosis, "more_features").obstacle

    assert obstacle(NETWORK) == "fits_by_heart"
    assert obstacle(NETWORK.changed(features={"columns": list(range(25))})) is None


def test_few_rows_do_not_make_a_good_fit_by_hiding_the_gap(reference):
    sample, _ = real_tables.sample_and_rest(real_tables.load("Hitters.csv"), 100_000)
    stiff = Experiment(
        data={"name": "own"},
        split={"test": 0, "seed": 100_000},
        model={"hidden": [], "l2": 300},
        training={"seed": 100_000},
    )
    diagnosis = diagnose(stiff, sample)
    assert diagnosis.verdict != "good_fit"


@pytest.mark.parametrize("size", [300, 400, 500])
def test_ignoring_a_class_with_fewer_rows_than_folds_still_scores_a_half(size):
    ignoring = LINEAR.changed(data={"name": "rare", "size": size}, model={"l2": 100})
    diagnosis = diagnose(ignoring)
    assert diagnosis.validation.value == diagnosis.guessing == pytest.approx(0.5)
