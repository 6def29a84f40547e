"""The strips that picture a split, against the rows that are really used."""

from collections import Counter

import pytest

from engine import Experiment
from engine.advice.curves import selection
from engine.advice.curves.row_roles import choosing, stretches
from engine.advice.curves.row_roles import testing as last_round
from engine.advice.judge.cross_validation import plan_cross_validation

CUBIC = Experiment(data={"name": "cubic", "size": 50}, model={"hidden": []})


def strips(scheme, refit=True, **plan):
    whole = plan_cross_validation(selection.with_scheme(CUBIC, scheme), **plan)
    cv = selection.folds_to_choose_on(whole, scheme)
    return stretches([*choosing(cv), last_round(cv, refit)], 50)


def test_a_single_split_is_60_20_20_and_a_refit_takes_in_the_held_out_rows():
    assert strips("60_20_20") == [
        [("train", 0, 30), ("validation", 30, 10), ("sealed", 40, 10)],
        [("train", 0, 40), ("test", 40, 10)],
    ]
    unfitted = [("train", 0, 30), ("unused", 30, 10), ("test", 40, 10)]
    assert strips("60_20_20", refit=False)[1] == unfitted
    assert strips("70_30")[1] == [("train", 0, 35), ("test", 35, 15)]


@pytest.mark.parametrize(("rows", "sizes"), [(None, [14, 13, 13]), (20, [7, 7, 6])])
def test_the_held_out_part_moves_along_and_the_test_rows_stay_put(rows, sizes):
    *folds, _ = strips("k_fold", folds=3, max_rows=rows)
    for k, strip in enumerate(folds):
        assert ("validation", sum(sizes[:k]), sizes[k]) in strip
        assert ("sealed", sum(sizes), 10) in strip
        counts = sum((Counter({role: n}) for role, _, n in strip), Counter())
        assert (counts["train"], counts["unused"]) == (sum(sizes) - sizes[k], 40 - sum(sizes))
