"""The trade between precision and recall, and everything that must follow the threshold."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from engine import Dataset, Experiment, train
from engine.advice.runs.explanation import explain
from engine.advice.runs.symptoms import symptom_of
from engine.data.toy import make_toy
from engine.export import frames
from engine.export.saved import open_saved, save
from engine.export.script import numpy_script
from engine.inspection import checking, networks
from engine.inspection.trace import trace
from engine.training.recording import Recording
from engine.training.run import Trainer
from engine.training.thresholds import Rates, TradeOff, best_threshold
from tests.engine.test_skew import SHARES, skewed, their_loss

PLAIN = Experiment(model={"hidden": []}, training={"optimizer": "lbfgs"})
RARE = Experiment(
    data={"name": "rare", "size": 1000, "noise": 0.2},
    model={"hidden": [3], "class_weights": "balanced"},
    training={"epochs": 30},
    scoring={"threshold": 0.8},
)


@pytest.mark.parametrize("shares", SHARES[:2])
@pytest.mark.parametrize("output", ["sigmoid", "softmax"])
@pytest.mark.parametrize("epochs", [0, 50])  # at 0, every row lies exactly on a threshold of 0.5
def test_rates_and_curves_equal_scikit_learns(shares, output, epochs):
    data, rare = skewed(shares), int(np.argmin(shares))
    experiment = PLAIN.changed(model={"output": output}, training={"epochs": epochs})
    run = train(experiment, data)
    X, y = data.X[run.split.validation], data.y[run.split.validation]
    trade_off, label = TradeOff(run, run.split.validation), data.classes[rare]
    for threshold in (0.03, 0.5, 0.7):
        predicted = train(experiment.changed(scoring={"threshold": threshold}), data).predict(X)
        (confusion,) = trade_off.confusions(np.array([threshold]))
        assert confusion.tolist() == metrics.confusion_matrix(y, predicted).tolist()
        theirs = metrics.precision_recall_fscore_support(
            y, predicted, pos_label=label, average="binary", zero_division=np.nan
        )
        assert Rates.of(confusion, rare)[:2] == pytest.approx(theirs[:2], nan_ok=True)

    curves, pair = trade_off.curves(), (y == label, run.predict_proba(X)[:, rare])
    assert curves.roc_area == pytest.approx(metrics.roc_auc_score(*pair))
    assert curves.average_precision == pytest.approx(metrics.average_precision_score(*pair))
    assert np.allclose(curves.roc.T, metrics.roc_curve(*pair)[:2])
    precision, recall, _ = metrics.precision_recall_curve(*pair)
    assert set(map(tuple, curves.precision_recall)) <= set(zip(recall, precision, strict=True))


@pytest.mark.parametrize("measure", ["error", "balanced_error", "f1"])
@pytest.mark.parametrize("shares", SHARES[:2])
def test_no_threshold_beats_the_best_and_the_test_rows_play_no_part(measure, shares):
    data, rare = skewed(shares, 200, seed=1), int(np.argmin(shares))
    run = train(PLAIN, data)
    best, rows = best_threshold(run, measure), run.split.validation
    chances = run.predict_proba(data.X[rows])[:, rare]

    def loss(threshold):
        predicted = data.classes[np.where(chances >= threshold, rare, 1 - rare)]
        return their_loss(measure, data.y[rows], predicted, data)

    assert loss(best) == pytest.approx(min(map(loss, [*chances, 1])))
    X = data.X.copy()
    X[run.split.test] = np.random.default_rng(0).normal(0, 1e3, X[run.split.test].shape)
    assert best_threshold(train(PLAIN, Dataset(X, data.y)), measure) == best


def test_the_rare_set_knows_its_own_probabilities():
    toy = make_toy("rare", 0.2)
    data = toy.draw(20_000, np.random.default_rng(0))
    chances = toy.truth(data.X)[:, 1]
    assert data.y.mean() == 0.01
    assert chances.mean() == pytest.approx(0.01, rel=0.1)
    assert chances[chances > 0.1].mean() == pytest.approx(data.y[chances > 0.1].mean(), abs=0.05)


def test_a_recording_with_a_new_threshold_exports_as_if_trained_with_it():
    recording = Recording(Trainer(RARE.changed(scoring={"threshold": 0.5})))
    recording.advance(recording.trainer.start, 30)
    before = frames.history_frame(recording.run_at(30))
    recording.rescore(RARE)
    moved, fresh = recording.run_at(30), train(RARE)
    assert not frames.history_frame(fresh).equals(before)
    for run in (moved, open_saved(save(moved)).run):
        assert np.allclose(frames.history_frame(run), frames.history_frame(fresh))
        table = frames.predictions_frame(run, with_test=True)
        assert table["predicted"].eq(table["P(1)"] >= 0.8).all()
    known = recording.scores_with(recording.known_until(30))
    assert known["train_error"] == pytest.approx(fresh.scores["train_error"])


def test_the_script_has_the_class_weights_and_the_threshold(capsys):
    run = train(RARE, skewed(SHARES[1]))
    exec(numpy_script(run), {"__name__": "__main__"})
    printed = dict(line.split() for line in capsys.readouterr().out.splitlines())
    assert len(printed) == 5
    for name, value in printed.items():
        assert float(value) == pytest.approx(run.scores[name][-1], rel=1e-4)


def test_the_trace_of_a_weighted_run_is_its_next_step():
    experiment = RARE.changed(training={"optimizer": "gd", "epochs": 3})
    run, later = train(experiment), train(experiment.changed(training={"epochs": 4}))
    inspected = networks.model_network(run, run.dataset, run.split.train)
    objective = replace(inspected, l2=experiment.model.l2).objective
    traced = trace(objective, inspected.theta, experiment.training.learning_rate)
    assert traced.new_theta == pytest.approx(later.theta, abs=1e-6)
    assert (traced.w * traced.loss).mean() == pytest.approx(run.scores["train_cost"][-1], rel=1e-5)
    assert checking.check(objective, inspected.theta).relative_error < 1e-8


def test_a_cure_keeps_the_threshold():
    zeros = Experiment(data={"name": "xor", "size": 100}, model={"hidden": [4], "init": "zeros"})
    cure = explain(zeros.changed(scoring={"threshold": 0.9})).cure
    assert (cure.model.init, cure.scoring.threshold) == ("he", 0.9)


@pytest.mark.parametrize(("weights", "threshold"), [("balanced", 0.5), ("equal", 0.01)])
def test_giving_up_accuracy_on_purpose_is_no_failure_to_train(weights, threshold):
    experiment = RARE.changed(
        data={"size": 3000},
        model={"hidden": [], "class_weights": weights},
        training={"optimizer": "lbfgs", "epochs": 500},
        scoring={"threshold": threshold},
    )
    run = train(experiment)
    assert run.scores["train_error"][-1] > 0.05
    assert symptom_of(run, 500) is None
