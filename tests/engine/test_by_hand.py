"""Points and weights that were edited by hand."""

import subprocess
import sys

import numpy as np
import pytest
from sklearn.linear_model import Ridge

import engine
from engine import Experiment
from engine.data.named import load
from engine.data.splits import split_rows
from engine.errors import InputError
from engine.experiment import PlacedPoint, WeightEdit
from engine.export import link
from engine.export.saved import open_saved, save
from engine.export.script import numpy_script

CURVE = Experiment(
    data={"name": "cubic", "size": 30, "noise": 0.2},
    features={"standardize": False},
    model={"hidden": [], "l2": 0.5},
    training={"optimizer": "normal_equation"},
)
NETWORK = Experiment(
    data={"name": "moons", "size": 60},
    model={"hidden": [3, 2], "activation": "sigmoid"},
    training={"epochs": 30},
)
EDITS = [(0, 1, 1, 2, 1.5), (5, 1, 2, "off"), (9, 2, 1, "off"), (20, 1, 2, "on"), (25, 3, 1, 0, -2)]


def until(experiment, epoch):
    return engine.train(experiment.changed(training={"epochs": epoch}))


def test_an_edited_point_leaves_every_other_row_in_its_part():
    data = load(CURVE.data)
    train, validation, test = split_rows(data, CURVE.split)
    points = [(train[0], (0.5,), 4), (train[1],), (validation[0],), (30, (-1.0,), -3)]
    run = engine.train(CURVE.changed(data={"points": points}))
    X, y = np.r_[[[0.5], [-1]], data.X[train[2:]]], np.r_[4, -3, data.y[train[2:]]]
    line = Ridge(alpha=0.5).fit(X, y)
    np.testing.assert_allclose(run.theta, [line.intercept_, *line.coef_])
    np.testing.assert_array_equal(run.dataset.X[run.split.validation], data.X[validation[1:]])
    np.testing.assert_array_equal(run.dataset.X[run.split.test], data.X[test])
    assert run.dataset.toy is None


def test_removing_an_added_point_leaves_no_trace():
    assert CURVE.with_point(PlacedPoint(30, (1.0,), 2)).with_point(PlacedPoint(30)) == CURVE


def test_training_carries_on_from_an_edited_weight():
    plain = NETWORK.changed(training={"optimizer": "gd", "learning_rate": 0.5})
    edited, before = plain.with_edit(WeightEdit(7, 2, 1, 3, 4.0)), until(plain, 7)
    thetas = before.thetas
    thetas[1][0, 3] = 4
    np.testing.assert_array_equal(until(edited, 6).theta, until(plain, 6).theta)
    rows = before.split.train
    X, Y = before.features(before.dataset.X[rows]), before.dataset.y[rows, None]
    _, Ds = engine.cost_and_gradient(before.network, thetas, X, Y, l2=plain.model.l2)
    for found, theta, D in zip(until(edited, 8).thetas, thetas, Ds, strict=True):
        np.testing.assert_allclose(found, theta - 0.5 * D, atol=1e-6)


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "adam", "lbfgs"])
def test_a_unit_stays_off_while_the_rest_learn_and_comes_back_as_it_was(optimizer):
    plain = NETWORK.changed(training={"optimizer": optimizer, "batch_size": 16})
    edited = plain.changed(training={"edits": [(5, 1, 2, "off"), (20, 1, 2, "on")]})
    was, off, back = until(plain, 5).thetas, until(edited, 19), until(edited, 20).thetas
    assert not off.thetas[0][1].any()
    assert not off.thetas[1][:, 2].any()
    assert off.scores["train_cost"][19] < off.scores["train_cost"][5]
    np.testing.assert_array_equal(back[0][1], was[0][1])
    np.testing.assert_array_equal(back[1][:, 2], was[1][:, 2])


def test_a_huge_edit_is_not_taken_for_divergence_and_an_exact_fit_keeps_it():
    edited = CURVE.with_edit(WeightEdit(1, 1, 1, 1, 1e5))
    run = engine.train(edited)
    assert (run.epoch, run.theta[1]) == (1, 1e5)
    descent = engine.train(edited.changed(training={"optimizer": "gd", "learning_rate": 0.1}))
    np.testing.assert_allclose(descent.theta, engine.train(CURVE).theta, atol=1e-6)
    assert descent.status == "finished"


def test_edits_travel_in_links_files_and_scripts(tmp_path):
    edited = NETWORK.changed(data={"points": [(60, (0.0, 0.0), 1)]}, training={"edits": EDITS})
    run = engine.train(edited)
    assert link.unpack(link.pack(edited)).experiment == edited
    assert open_saved(save(run)).run.experiment == edited
    (tmp_path / "model.py").write_text(numpy_script(run), "utf-8")
    printed = subprocess.check_output([sys.executable, "model.py"], cwd=tmp_path, text=True)
    cost = float(dict(map(str.split, printed.splitlines()))["train_cost"])
    assert cost == pytest.approx(run.scores["train_cost"][-1], 1e-4)
    assert "edited_epochs" not in numpy_script(engine.train(NETWORK))


def test_the_most_edits_still_fit_in_a_link():
    random = np.random.default_rng(0)
    points = [(i, tuple(random.uniform(-3, 3, 2).round(3)), i % 2) for i in range(200)]
    edits = [(37 * i, 1, i % 128 + 1, i % 3, round(random.normal(), 3)) for i in range(200)]
    full = Experiment(data={"points": points}, model={"hidden": [128]}, training={"edits": edits})
    assert link.unpack(link.pack(full)).experiment == full
    with pytest.raises(InputError, match="past the limit of 200"):
        full.with_point(PlacedPoint(499))


def test_edits_go_with_what_they_were_made_to():
    edited = NETWORK.changed(data={"points": [(3,)]}, training={"edits": EDITS})
    wider, noisier = edited.changed(model={"hidden": [4]}), edited.changed(data={"noise": 0.1})
    assert (wider.data.points, wider.training.edits) == (edited.data.points, ())
    assert (noisier.data.points, noisier.training.edits) == ((), edited.training.edits)


@pytest.mark.parametrize(
    "sections",
    [
        {"training": {"edits": [edit]}}
        for edit in [
            (0, 4, 1, 0),
            (0, 1, 4, 0),
            (0, 1, 1, 3),
            (0, 3, 1, "off"),
            (0, 1, 1, 0, np.nan),
        ]
    ]
    + [{"data": {"points": [point]}} for point in [(1, (0,), 0), (1, (0, 0), 2), (-1,)]]
    + [{"data": {"name": "iris", "points": [(1,)]}}],
)
def test_an_edit_that_does_not_fit_is_refused(sections):
    with pytest.raises(InputError) as refusal:
        engine.train(NETWORK.changed(**sections))
    assert refusal.value.code == "invalid_setting"
