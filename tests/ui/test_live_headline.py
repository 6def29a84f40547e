import pytest
from sklearn.metrics import balanced_accuracy_score, f1_score

import engine
from engine.training.run import Trainer
from engine.training.snapshot import Snapshot
from ui.display.scoring import measure_text
from ui.playground import scene, wording


@pytest.mark.parametrize(
    ("measure", "oracle"), [("auto", balanced_accuracy_score), ("f1", f1_score)]
)
def test_the_live_view_scores_a_rare_class_by_the_chosen_measure(measure, oracle):
    rare = engine.Experiment(
        data={"name": "rare", "size": 2000, "noise": 0.2},
        model={"hidden": []},
        training={"epochs": 150},
        scoring={"measure": measure, "threshold": 0.1},
    )
    run = engine.train(rare)
    X, y = run.dataset.X, run.dataset.y
    expected = [1 - oracle(y[rows], run.predict(X[rows])) for rows in run.split[:2]]
    (found,) = scene.headline_losses(Trainer(rare), [Snapshot(run.epoch, run.theta)])
    assert found.tolist() == pytest.approx(expected)
    shown = wording.score_with_interval(run, run.split.validation)
    assert shown["score"] == measure_text(scene.headline_measure(rare, run.dataset), expected[1])
    low, score, high = (float(shown[part].rstrip("%")) for part in ("low", "score", "high"))
    assert low <= score <= high
