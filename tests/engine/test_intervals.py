import numpy as np
import pytest
from scipy.stats import binomtest

from engine.advice.judge.intervals import error_interval, score_interval


def test_no_errors_in_30_rows_leaves_room_for_some():
    assert score_interval(np.zeros(30), "error") == pytest.approx((0, 1 - 0.025 ** (1 / 30)))


@pytest.mark.parametrize(("wrong", "rows"), [(1, 1), (9, 60), (30, 30), (7, 2000)])
def test_the_interval_of_an_error_is_the_exact_binomial_one(wrong, rows):
    assert error_interval(wrong / rows, rows) == pytest.approx(
        tuple(binomtest(wrong, rows).proportion_ci())
    )


@pytest.mark.parametrize(("rows", "tails"), [(1, 1e6), (8, 1e6), (60, 6)])
def test_the_interval_of_a_cost_holds_the_true_cost(rows, tails):
    losses = np.random.default_rng(0).standard_t(tails, (400, rows)) ** 2
    low, high = np.transpose([score_interval(sample, "cost") for sample in losses])
    truth = tails / (tails - 2)
    assert 0.93 < np.mean((low < truth) & (truth < high)) < 0.99


@pytest.mark.parametrize("by_row", [[], [0, np.nan]])
def test_no_rows_or_a_diverged_fit_have_no_interval(by_row):
    assert np.isnan(score_interval(np.array(by_row), "error")).all()
