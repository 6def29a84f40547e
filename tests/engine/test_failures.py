"""A failed run shows a symptom, and its explanation names the cause and a cure that works."""

import numpy as np
import pytest

import engine
from engine import Experiment
from engine.advice.judge.cross_validation import plan_cross_validation
from engine.advice.runs import explanation
from engine.advice.runs.explanation import explain
from engine.advice.runs.overfitting import find_overfitting, may_overfit
from engine.advice.runs.symptoms import blown_up_by, dead_layer, find_symptom, symptom_of
from engine.advice.runs.trend import trends
from engine.data.named import load
from engine.training.run import Trainer

SPIRAL = Experiment(data={"noise": 0.02}, model={"hidden": [8, 8]}, training={"epochs": 1000})
CIRCLES = Experiment(
    data={"name": "circles", "size": 150}, model={"hidden": [6]}, training={"epochs": 200}
)
LINE = Experiment(data={"name": "line", "size": 100, "noise": 0.1}, model={"hidden": []})
GD = {"optimizer": "gd"}


def symptom(experiment, data=None):
    found = symptom_of(engine.train(experiment, data), experiment.training.epochs)
    return found and found.code


@pytest.mark.parametrize(
    ("experiment", "blamed"),
    [
        (SPIRAL.changed(training={"learning_rate": 3}), {"learning_rate"}),
        (LINE.changed(training={**GD, "learning_rate": 10}), {"learning_rate"}),
        (LINE.changed(training={**GD, "learning_rate": 0.0001}), {"learning_rate"}),
        (LINE.changed(model={"l2": 10_000}), {"l2"}),
        (CIRCLES.changed(model={"init": "zeros"}), {"init"}),
        (CIRCLES.changed(model={"l2": 1000}, training={**GD, "learning_rate": 1}), {"l2"}),
        (CIRCLES.changed(model={"l1": 100}), {"l1"}),
        (CIRCLES.changed(model={"activation": "linear"}), {"activation"}),
        (CIRCLES.changed(model={"init": "zeros", "l2": 1000}), {"init", "l2"}),
        (
            LINE.changed(data={"name": "wine"}, features={"standardize": False}, training=GD),
            {"standardize"},
        ),
    ],
)
def test_the_cause_is_named_and_the_cure_works(experiment, blamed):
    assert symptom(experiment)
    found = explain(experiment)
    assert set(found.changes) == blamed
    cured = engine.train(found.cure)
    assert symptom_of(cured, found.cure.training.epochs) is None
    score = "validation_error" if cured.dataset.is_classification else "validation_cost"
    assert cured.scores[score][-1] == pytest.approx(found.error, 1e-3)
    assert cured.scores["validation_error"][-1] <= 0.1


def test_unscaled_iris_at_a_high_rate_does_not_blame_the_penalty():
    iris = SPIRAL.changed(
        data={"name": "iris"}, features={"standardize": False}, training={**GD, "learning_rate": 3}
    )
    assert symptom(iris)
    found = explain(iris)
    assert set(found.changes) <= {"standardize", "learning_rate"}
    assert engine.train(found.cure).scores["validation_error"][-1] <= 0.1


def test_a_bouncing_cost_is_not_said_to_be_falling():
    run = engine.train(SPIRAL.changed(training={"learning_rate": 3}))
    said = trends(run.scores, list(range(200, 1001)))
    assert said[-1] != "falling"
    assert said.count("falling") < 0.05 * len(said)


@pytest.mark.parametrize("size", [1e-9, 1e5, 1e15])
def test_plain_adam_on_a_target_far_from_one_is_told_why(size):
    line = load(LINE.data)
    data = engine.Dataset(line.X, size * line.y, task="regression")
    plain = LINE.changed(training={"scale_to_target": False})
    assert symptom(plain, data)
    assert explain(plain, data).changes == {"scale_to_target": True}


def test_a_converged_run_that_has_memorised_its_rows_is_cured_by_a_penalty():
    wild = Experiment(
        data={"name": "cubic", "size": 20, "noise": 0.25},
        features={"degree": 12},
        model={"hidden": [], "l2": 0},
        training={"optimizer": "normal_equation"},
    )
    run = engine.train(wild)
    assert run.status == "converged" and may_overfit(run, 500)
    cure = find_overfitting(plan_cross_validation(wild)).cure.experiment
    assert cure.changed(model={"l2": 0}) == wild
    assert engine.train(cure).scores["validation_cost"][-1] < run.scores["validation_cost"][0]


@pytest.mark.parametrize(("rate", "blamed"), [(0.03, set()), (10, {"learning_rate"})])
def test_a_model_too_simple_for_the_data_is_offered_no_cure(rate, blamed):
    training = {"optimizer": "momentum", "learning_rate": rate}
    found = explain(CIRCLES.changed(model={"hidden": [], "l2": 30}, training=training))
    assert (found.code, found.cure, set(found.changes)) == ("too_simple", None, blamed)


def test_a_safe_rate_is_not_blamed_for_an_earlier_divergence():
    lowered = LINE.changed(training={**GD, "learning_rate": 10}).branched(4, 0.1, 0.1)
    run = engine.train(lowered)
    assert (run.status, blown_up_by(run)) == ("diverged", 4)
    found = explain(lowered)
    assert (found.changes, found.cure) == ({}, lowered.changed(training={"earlier": ()}))


def test_a_run_that_is_only_slow_is_left_to_go_on():
    assert explain(CIRCLES.changed(training={"epochs": 2}), planned=200).code == "unfinished"


def test_dead_relus_are_counted():
    relu = CIRCLES.changed(model={"activation": "relu", "hidden": [6, 6]})
    assert dead_layer(engine.train(relu)) is None
    layer, dead = dead_layer(run := engine.train(relu.changed(training={"learning_rate": 10})))
    a = run.features(run.dataset.X[run.split.train])
    for theta in run.thetas[:layer]:
        a = np.maximum(theta[:, 0] + a @ theta[:, 1:].T, 0)
    assert dead == (a == 0).all(axis=0).sum() >= 3


@pytest.mark.parametrize(
    "experiment",
    [
        SPIRAL,
        CIRCLES,
        LINE,
        LINE.changed(data={"name": "sine"}),
        LINE.changed(data={"name": "moons"}),
    ],
)
def test_healthy_runs_and_mere_underfitting_never_show_a_symptom(experiment):
    trainer = Trainer(experiment)
    snapshots, _, _ = trainer.advance(trainer.start, experiment.training.epochs)
    assert not any(find_symptom(trainer, snapshot) for snapshot in snapshots[::-20])


def test_big_data_is_tried_on_a_sample_within_the_budget(monkeypatch):
    monkeypatch.setattr(explanation, "TRIAL_BUDGET", 0.03)
    big = LINE.changed(data={"size": 20_000}, model={"l2": 0}, training={**GD, "learning_rate": 10})
    shares = []
    found = explain(big, on_progress=shares.append)
    assert found.sample < 12_000
    assert found.cure.training.epochs == found.changes["epochs"] < 500
    assert engine.train(found.cure).scores["validation_error"][-1] < 0.02
    assert shares == sorted(shares) and shares[-1] <= 1


def test_a_network_that_fits_every_row_is_not_just_converged():
    exact = Experiment(
        data={"name": "diabetes"},
        split={"test": 0.6},
        model={"hidden": [16], "l2": 0},
        training={"optimizer": "lbfgs", "epochs": 400},
    )
    assert may_overfit(engine.train(exact), 400)
    assert find_overfitting(plan_cross_validation(exact)).cure.experiment.model.l2 > 0


def test_a_constant_target_fails_only_by_diverging():
    data = engine.Dataset(load(LINE.data).X, np.full(100, 0.1), task="regression")
    assert symptom(LINE.changed(training=GD), data) is None
    found = explain(LINE.changed(training={**GD, "learning_rate": 10}), data)
    assert engine.train(found.cure, data).predict(data.X) == pytest.approx(0.1)
