"""The curves, the verdict and the remedies tell one story, and it is true."""

import numpy as np
import pytest

from benchmarks.agreement import as_a_table, clashes, prospect, true_errors
from engine import Experiment, diagnose, learning_curve
from engine.advice.judge.cross_validation import plan_cross_validation
from engine.advice.verdict.more_data import WILL_HELP
from engine.advice.verdict.ranking import try_remedy
from ui.session.examples import EXAMPLES

OVERFIT = EXAMPLES["regression"]["overfit"]
CUBIC = OVERFIT.changed(data={"size": 300, "noise": 0.3}, features={"degree": 3})


def remedy(experiment, name):
    return try_remedy(plan_cross_validation(experiment), diagnose(experiment), name)


@pytest.mark.parametrize(
    ("experiment", "expected"),
    [
        (CUBIC.changed(features={"degree": 1}), "plateau"),
        (CUBIC, "near_baseline"),
        (OVERFIT, "helps"),
        (CUBIC.changed(model={"l2": 20}), "partly"),  # more rows weaken λ/m
    ],
)
def test_the_advice_on_more_data_is_what_doubling_really_gives(experiment, expected):
    cv = plan_cross_validation(experiment)
    assert prospect(cv) == prospect(as_a_table(cv)) == expected
    before, after = true_errors(experiment)
    assert (after < 0.9 * before) == (expected in WILL_HELP)


def test_more_data_helps_the_overfitted_network():
    attempt = remedy(EXAMPLES["classification"]["overfit"], "more_data")
    assert (attempt.prospect, attempt.finding) == ("helps", "helps")


@pytest.mark.parametrize("seed", range(36))
def test_no_two_pages_disagree_and_no_good_fit_stands_beside_a_large_gain(seed):
    rng = np.random.default_rng(seed)
    data = {"size": int(rng.integers(25, 150)), "seed": seed, "noise": rng.choice([0.02, 0.1, 0.4])}
    l2 = float(rng.choice([0, 0, 0.1, 10]))
    if seed % 4:
        experiment = OVERFIT.changed(
            data={"name": ["line", "cubic", "bumps"][seed % 4 - 1], **data},
            features={"degree": int(rng.integers(1, 9))},
            model={"l2": l2},
        )
    else:
        model = {"hidden": [int(rng.integers(2, 12))], "l2": l2}
        experiment = Experiment(
            data={"name": "moons", **data}, model=model, training={"epochs": 200}
        )
    cv = plan_cross_validation(experiment)
    found = clashes(experiment, (cv if seed % 3 else as_a_table(cv)).dataset)
    assert [clash for clash, happens in found.items() if happens] == []


def test_a_few_huge_errors_hide_neither_a_gain_nor_a_gap():
    wild = OVERFIT.changed(data={"seed": 5})
    assert diagnose(wild).validation.value == pytest.approx(23.5, abs=0.1)
    assert diagnose(wild).verdict == "high_variance"
    attempts = [remedy(wild, name) for name in ("fewer_features", "larger_l2", "more_data")]
    assert [attempt.finding for attempt in attempts] == ["helps"] * 3
    assert attempts[0].low < attempts[0].change < attempts[0].high < 0
    assert remedy(wild, "larger_network").low >= -diagnose(wild).validation.value


def test_one_wild_cost_is_no_cure_for_another():
    assert remedy(OVERFIT.changed(data={"seed": 11}), "smaller_l2").finding == "no_clear_change"


def test_no_errors_is_not_certainty():
    easy = Experiment(data={"name": "blobs", "size": 50}, model={"hidden": []})
    assert diagnose(easy).validation.interval() == pytest.approx((0, 1 - 0.025 ** (1 / 40)))
    assert remedy(easy, "smaller_l2").high > 0


def test_more_subsets_keep_the_usual_rows_and_steady_the_curve():
    def at_20_rows(subsets):
        splits = (CUBIC.changed(split={"seed": seed}) for seed in range(20))
        return [learning_curve(one, sizes=[20], subsets=subsets).train_cost for one in splits]

    one, four = np.array(at_20_rows(1)), np.array(at_20_rows(4))
    assert four[:, :5] == pytest.approx(one)
    assert four.mean(axis=1).std() < one.mean(axis=1).std()
