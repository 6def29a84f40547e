import numpy as np
import pytest
from scipy.stats import binomtest

from engine import Dataset
from engine.advice.judge.estimates import estimate
from engine.advice.judge.scores import RowScores


def score_interval(by_row, measure, **split):
    m = len(by_row)
    X, y = np.zeros(max(m, 2)), np.arange(max(m, 2)) % 2
    scores = RowScores(np.arange(m), by_row, by_row)
    return estimate(Dataset(X, y, **split), [scores], measure).interval()


def test_no_errors_in_30_rows_leaves_room_for_some():
    assert score_interval(np.zeros(30), "error") == pytest.approx((0, 1 - 0.025 ** (1 / 30)))


@pytest.mark.parametrize(("wrong", "rows"), [(1, 1), (9, 60), (30, 30), (7, 2000)])
def test_the_interval_of_an_error_is_the_exact_binomial_one(wrong, rows):
    assert score_interval(1.0 * (np.arange(rows) < wrong), "error") == pytest.approx(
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


@pytest.mark.parametrize("measure", ["error", "cost"])
@pytest.mark.parametrize("own_share", [0, 0.5, 1])
def test_the_interval_of_grouped_rows_holds_the_truth(measure, own_share):
    """Each of 15 groups has 20 rows, which share some of their luck."""
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(15), 20)
    luck = own_share**0.5 * rng.normal(size=(300, 300))
    luck += (1 - own_share) ** 0.5 * rng.normal(size=(300, 15))[:, groups]
    samples, truth = (1.0 * (luck > 0), 0.5) if measure == "error" else (luck**2, 1)
    low, high = np.transpose([score_interval(one, measure, groups=groups) for one in samples])
    assert np.mean((low < truth) & (truth < high)) > 0.93
    if own_share == 1:  # independent after all, so not much wider than usual
        usual = np.mean([np.diff(score_interval(one, measure)) for one in samples])
        assert np.mean(high - low) < 1.4 * usual
