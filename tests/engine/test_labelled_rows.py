"""New rows that carry their answers are read, and scored, as the data's own are."""

import numpy as np
import pytest
from sklearn import metrics

import engine
from engine.advice.judge.scorecard import losses
from engine.files.tables.encoding import Input
from engine.files.tables.new_rows import read_new_rows
from engine.files.tables.new_targets import groups_and_times, read_targets
from engine.files.tables.split_columns import SplitColumns
from engine.mistakes.labelled import with_labelled

INPUTS, NAN = [Input("x")], np.nan
LINEAR = engine.Experiment(model={"hidden": []}, training={"epochs": 50})


def targets(cells, target):
    text = "x;Y\n" + "".join(f"{i};{cell}\n" for i, cell in enumerate(cells))
    return read_targets(read_new_rows(text.encode(), INPUTS), INPUTS, target)


@pytest.mark.parametrize(
    ("classes", "cells", "expected", "unseen"),
    [
        (("0", "1"), ["1.0", " 0 ", "", "2", "1"], [1, 0, NAN, NAN, 1], 1),
        (("0", "1"), ["1.0", "maybe", "no", "?"], [1, NAN, NAN, NAN], 2),
        (("01", "1", "3+"), ["01", "1", "1"], [0, 1, 1], 0),
        (("1", "2", "3+"), ["1.0", "2.0", "3+"], [0, 1, 2], 0),
        (("big cat", "dog"), ["Big\u00a0 cat", "DOG", "fish"], [0, 1, NAN], 1),
        (("AB", "ab"), ["ab", "AB", "Ab"], [1, 0, NAN], 1),
        (("EU", "NA"), ["NA", "EU", ""], [1, 0, NAN], 0),
    ],
)
def test_classes_are_known_however_they_are_written(classes, cells, expected, unseen):
    found = targets(cells, Input("y", classes))
    np.testing.assert_array_equal(found.y, expected)
    assert found.unseen == unseen


def test_numbers_take_the_targets_mark_bounds_and_scale():
    target = Input("y", mark=",", bounds=(None, 9999), log=True)
    found = targets(["1,500", "0", "9999", "", "2"], target)
    np.testing.assert_allclose(found.y, np.log([1.5, NAN, NAN, NAN, 2]))
    assert [(note.code, note.details["lines"]) for note in found.notes] == [
        ("not_scored", "3, 4, 5")
    ]


def test_answers_that_are_plainly_written_the_other_way():
    assert targets(["1.200,5", "980,25", "15.000"], Input("y")).y.tolist() == [1200.5, 980.25, 15e3]


def test_rows_without_answers_get_no_score():
    assert targets(["", ""], Input("y")) is None
    assert targets(["1", "2"], Input("price")) is None
    unnamed = read_new_rows(b"1\n2\n", INPUTS)
    assert read_targets(unnamed, INPUTS, Input(unnamed.cells.columns[0])) is None


def test_the_score_is_scikit_learns_and_the_positive_class_stays():
    rng = np.random.default_rng(0)
    X, new = rng.normal(size=(100, 1)), rng.normal(-1.5, 1, (400, 1))
    y, truth = (np.where(x[:, 0] + rng.normal(size=len(x)) < -1, "a", "b") for x in (X, new))
    run = engine.train(LINEAR, engine.Dataset(X, y))
    found = with_labelled(run, new, (truth == "b").astype(float))
    predicted = run.predict(new)
    assert losses(found.run, found.rows) == pytest.approx(
        {
            "error": 1 - metrics.accuracy_score(truth, predicted),
            "balanced_error": 1 - metrics.balanced_accuracy_score(truth, predicted),
            "f1": 1 - metrics.f1_score(truth, predicted, pos_label="a"),
        }
    )
    assert not found.is_trained_on.any() and not found.sealed


def test_new_rows_keep_their_groups_and_follow_the_series():
    text = b"Shop,date,x\nb,2024-03-02,1\nb,2024-03-01,2\na,2024-03-01,3\n"
    table, steps = read_new_rows(text, INPUTS), np.arange(20)
    data = engine.Dataset(steps, steps, "regression", groups=steps % 2, times=steps // 2)
    units = groups_and_times(table, SplitColumns(group="shop", time="date"))
    both = with_labelled(
        engine.train(LINEAR, data), np.ones((3, 1)), np.zeros(3), *units
    ).run.dataset
    assert (both.groups[20:].tolist(), both.times[20:].tolist()) == ([2, 2, 3], [11, 10, 10])
    assert groups_and_times(table, SplitColumns(group="town", time="Shop")) == (None, None)


def test_the_datas_own_rows_are_recognised():
    run = engine.train(LINEAR.changed(data={"name": "line", "size": 100, "noise": 0.2}))
    found = with_labelled(run, run.dataset.X, run.dataset.y)
    assert (len(found.rows), found.is_trained_on.sum(), found.sealed) == (80, 60, 20)
    others = found.rows[~found.is_trained_on]
    assert losses(found.run, others) == pytest.approx(losses(run, run.split.validation))


@pytest.mark.parametrize("seed", range(10))
def test_rows_that_repeat_by_nature_are_new(seed):
    table = np.random.default_rng(seed).integers(2, size=(600, 9)).astype(float)
    run = engine.train(LINEAR, engine.Dataset(table[:300, 1:], table[:300, 0]))
    found = with_labelled(run, table[300:, 1:], table[300:, 0])
    assert len(found.rows) == 300 and not found.is_trained_on.any()
