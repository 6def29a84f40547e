import json

import numpy as np
import pytest
import streamlit as st

from engine import Dataset, Experiment
from engine.data.named import load
from engine.data.splits import split_rows
from ui.core import state, test_looks

MOONS = Experiment(data={"name": "moons", "size": 100})


@pytest.fixture(autouse=True)
def session(monkeypatch):
    monkeypatch.setattr(st, "session_state", {"experiment": MOONS})


def test_looks_follow_the_rows_through_other_splits_and_other_data():
    assert "still sealed" in test_looks.looks().sentence()
    test_looks.count()
    state.use(MOONS.changed(data={"name": "circles"}))
    assert test_looks.looks() == (0, 0, 20)
    state.use(MOONS.changed(split={"test": 0.1, "validation": 0.3}))
    assert test_looks.looks() == (1, 10, 10)
    state.use(MOONS.changed(split={"test": 0.3}))
    assert "20 of these 30 test rows" in test_looks.looks().sentence()
    test_looks.count()
    test_looks.count()
    assert test_looks.looks(MOONS.split) == (3, 20, 20)


@pytest.mark.parametrize(("size", "slack"), [(100, 0), (20_000, 200)])
def test_a_reshuffled_test_set_shares_some_rows(size, slack):
    first, second = (MOONS.changed(data={"size": size}, split={"seed": seed}) for seed in (0, 1))
    shared = np.intersect1d(*(split_rows(load(e.data), e.split).test for e in (first, second)))
    state.use(first)
    test_looks.count()
    assert test_looks.looks().saw_all
    assert test_looks.looks(second.split).seen == pytest.approx(len(shared), abs=slack)
    assert len(json.dumps(test_looks.SHELF.entries())) < 6_000


def test_editing_a_cell_does_not_seal_the_other_rows():
    own, X = Experiment(data={"name": "own"}), np.arange(50.0)
    state.use(own, Dataset(X, X**2, "regression"))
    test_looks.count()
    edited = np.where(split_rows(state.dataset(), own.split).test[0] == X, -1, X)
    state.use(own, Dataset(edited, X**2, "regression"))
    assert test_looks.looks() == (1, 9, 10)


@pytest.mark.parametrize("entry", [3, {}, {"rows": "!a", "times": 1}, {"rows": "", "times": "x"}])
def test_a_damaged_entry_is_passed_over(entry):
    test_looks.SHELF.write("damaged", entry)
    test_looks.count()
    assert test_looks.looks() == (1, 20, 20)
