"""Statements that were once false, and how rows that depend on each other are judged."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import engine
from benchmarks import tables
from benchmarks.agreement import prospect
from benchmarks.truth import advice_for
from engine import Dataset, Experiment, diagnose, train
from engine.advice.curves import selection
from engine.advice.curves.decomposition import decompose
from engine.advice.curves.sweeps import halving_sizes, sweep_sizes, sweep_values
from engine.advice.judge import trials
from engine.advice.judge.cross_validation import plan_cross_validation
from engine.advice.judge.guessing import guessing
from engine.advice.runs.symptoms import symptom_of
from engine.advice.tuning.candidates import linear_model
from engine.advice.verdict.evidence import gather
from engine.advice.verdict.more_data import WILL_HELP, double
from engine.advice.verdict.ranking import try_remedy
from engine.data.splits import split_rows
from ui.session import presets

OWN = Experiment(data={"name": "own"})
NETWORK = OWN.changed(model={"hidden": [16], "l2": 0.01}, training={"epochs": 200})


def polynomial(size, noise, degree, l2, seed=0):
    return Experiment(
        data={"name": "cubic", "size": size, "noise": noise, "seed": seed},
        features={"degree": degree},
        model={"hidden": [], "l2": l2},
        training={"optimizer": "normal_equation"},
    )


@pytest.mark.parametrize("seed", range(3))
def test_little_noise_hides_no_gap(seed):
    assert diagnose(polynomial(30, 0.1, 8, 0, seed)).verdict == "high_variance"
    assert diagnose(polynomial(50, 0.1, 10, 1, seed)).verdict in ("high_bias", "both")
    assert diagnose(polynomial(200, 0.001, 3, 0, seed)).verdict == "good_fit"


def test_an_exact_fit_is_not_improved_by_rounding_error():
    assert diagnose(polynomial(100, 0, 3, 0)).verdict == "good_fit"


def test_the_first_model_of_car_prices_is_no_good_fit(reference):
    data = tables.load("auto_imports.csv")
    diagnosis = advice_for(linear_model(OWN, data), data)
    assert diagnosis.verdict == "high_variance"
    assert diagnosis.best.error < 0.75 * diagnosis.validation.value


def test_a_clear_gain_with_no_large_gap_is_room_to_improve():
    diagnosis = diagnose(presets.OPENING)
    assert (diagnosis.verdict, diagnosis.gaps) == ("can_improve", (False, False))
    assert diagnosis.improved_by.error < 0.75 * diagnosis.validation.value


@pytest.mark.parametrize(
    "experiment", [presets.OPENING, polynomial(50, 0.1, 10, 1), polynomial(60, 0.05, 3, 0.3)]
)
def test_the_advice_on_more_data_follows_its_own_figure(experiment):
    cv = plan_cross_validation(experiment)
    assert double(cv)[cv.measure] < 0.7 * gather(cv).validation.value
    assert prospect(cv) in WILL_HELP


def test_class_weights_take_the_place_of_a_tuned_threshold(reference):
    data = tables.load("loans.csv")
    tuned = linear_model(OWN, data).changed(scoring={"threshold": 0.05})
    cv = plan_cross_validation(tuned, data)
    evidence = gather(cv)
    weighted = try_remedy(cv, evidence, "class_weights")
    assert weighted.error == pytest.approx(evidence.validation.value, abs=0.02)
    by_hand = presets.adjusted(tuned, {"model": {"class_weights": "balanced"}})
    assert by_hand == weighted.experiment
    both = diagnose(tuned.changed(model={"class_weights": "balanced"}), data)
    assert (both.verdict, both.unbiased_by.remedy) == ("wrong_balance", "other_threshold")


def test_ranking_a_rare_class_well_is_a_signal_by_any_measure(reference):
    data = tables.load("loans.csv")
    experiment = linear_model(OWN, data).changed(scoring={"measure": "error"})
    run = train(experiment, data)
    held = run.split.validation
    assert metrics.roc_auc_score(data.y[held], run.predict_proba(data.X[held])[:, 1]) > 0.75
    diagnosis = diagnose(experiment, data)
    assert (diagnosis.has_signal, diagnosis.only_guesses) == (True, True)
    assert diagnosis.verdict == "borderline"


def test_too_few_rows_for_a_verdict_are_too_few_for_a_remedy():
    diagnosis = advice_for(polynomial(5, 0.1, 3, 0))
    assert (diagnosis.verdict, diagnosis.recommended) == ("borderline", None)
    assert {attempt.obstacle for attempt in diagnosis.attempts} == {"too_few_rows"}


@pytest.fixture
def fitted(monkeypatch):
    """Every fit that the trial runner trains."""
    fits, fit_many = [], trials.fit_many
    monkeypatch.setattr(
        trials, "fit_many", lambda new, *rest: fits.extend(new) or fit_many(new, *rest)
    )
    return fits


def test_the_curves_the_verdict_and_the_thresholds_share_their_fits(fitted):
    experiment = Experiment(data={"name": "rare", "size": 1000}, model={"hidden": [], "l2": 1})
    cv = plan_cross_validation(experiment)
    sweep_values(cv, "l2", [1, 10, 30])
    assert len(fitted) == 15
    sweep_sizes(cv, [cv.train_size])
    for name in ("larger_l2", "other_threshold"):
        assert try_remedy(cv, gather(cv), name).error < 1
    assert len(fitted) == 15


def patients(seed=0, people=60):
    """Six visits each, and diagnoses by coin toss."""
    rng, who = np.random.default_rng(seed), np.repeat(np.arange(people), 6)
    X = rng.normal(size=(people, 6))[who] + 0.1 * rng.normal(size=(len(who), 6))
    return Dataset(X, rng.integers(2, size=people)[who], groups=who)


def random_walk(seed=0):
    rng = np.random.default_rng(seed)
    days = rng.permutation(300)
    return Dataset(days, rng.normal(size=300).cumsum()[days], "regression", times=days)


@pytest.mark.parametrize("seed", range(3))
def test_coin_tosses_have_no_signal_when_patients_stay_together(seed):
    data = patients(seed)
    assert diagnose(NETWORK, Dataset(data.X, data.y)).validation.value < 0.1
    diagnosis = diagnose(NETWORK, data)
    low, high = diagnosis.validation.interval()
    assert diagnosis.verdict == "no_signal"
    assert low > 0.15 and high - low > 0.2  # as unsure as 48 patients, not 288 visits
    assert not engine.tune(OWN, data).beats_guessing


@pytest.mark.parametrize("seed", range(3))
def test_a_random_walk_is_best_guessed_by_its_last_value(seed):
    data = random_walk(seed)
    cv = plan_cross_validation(NETWORK, data)
    in_order = data.y[np.argsort(data.times)]
    steps = [np.diff(in_order)[data.times[held] - 1] for _, held in cv.folds]
    guess = guessing(cv)
    assert guess.kind == "last"
    assert guess.level.value == pytest.approx(np.mean([np.mean(step**2) / 2 for step in steps]))
    assert diagnose(NETWORK, data).verdict == "no_signal"
    tuning = engine.tune(OWN, data)
    assert not tuning.beats_guessing
    run = train(NETWORK, data)
    assert symptom_of(run, run.epoch).code == "last_value"


def test_each_series_of_a_panel_repeats_its_own_last_value():
    country, year = np.divmod(np.arange(120), 40)
    data = Dataset(year, 100.0 * country + year, "regression", groups=country, times=year)
    assert guessing(plan_cross_validation(OWN, data)).level.value == pytest.approx(0.5)


def test_a_series_that_its_inputs_explain_is_a_good_fit():
    rng = np.random.default_rng(0)
    x = rng.normal(size=300)
    data = Dataset(x, 2 * x + rng.normal(size=300), "regression", times=np.arange(300))
    assert diagnose(linear_model(OWN, data), data).verdict == "good_fit"


@pytest.mark.parametrize("data", [patients(people=25), random_walk()], ids=["groups", "series"])
def test_nothing_is_scored_by_a_model_that_saw_its_group_or_its_future(monkeypatch, data):
    trained_on, checked = {}, []
    fit_many, score_rows = trials.fit_many, trials.score_rows

    def fit(fits, *rest):
        models = fit_many(fits, *rest)
        trained_on.update({id(m.theta): (m, f.rows) for m, f in zip(models, fits, strict=True)})
        return models

    def score(model, dataset, rows, *rest):
        train_rows = trained_on[id(model.theta)][1]
        if not np.array_equal(rows, train_rows):
            seen, new = data.units[train_rows], data.units[rows]
            checked.append(
                seen.max() < new.min() if data.times is not None else not {*seen} & {*new}
            )
        return score_rows(model, dataset, rows, *rest)

    monkeypatch.setattr(trials, "fit_many", fit)
    for module in (trials, selection):
        monkeypatch.setattr(module, "score_rows", score)
    quick = NETWORK.changed(model={"hidden": [2]}, training={"epochs": 10})
    cv = plan_cross_validation(quick, data)
    advice_for(quick, data)
    engine.tune(quick, data)
    sweep_sizes(cv, halving_sizes(cv), 4)
    assert len(selection.optimism(cv, "l2", [0, 1]))
    for scheme in ("60_20_20", "70_30", "k_fold"):
        whole = plan_cross_validation(selection.with_scheme(quick, scheme), data)
        chosen_on = selection.folds_to_choose_on(whole, scheme)
        sweep_values(chosen_on, "l2", [0, 1])
        for refit in (False, True):
            selection.unseal(chosen_on, chosen_on.experiment, refit)
    assert len(checked) > 300 and all(checked)
    assert not {*cv.rows} & {*split_rows(data, quick.split).test}


def test_resampling_draws_whole_patients():
    data = patients()
    line = linear_model(OWN, data)
    together, apart = (
        decompose(plan_cross_validation(line, one), [line], 40)[0].variance
        for one in (data, Dataset(data.X, data.y))
    )
    assert together > 3 * apart  # a patient is one piece of evidence, not six


@pytest.mark.parametrize(
    "times", [pd.period_range("2020-01", periods=20, freq="M"), pd.to_timedelta(range(20), "h")]
)
def test_periods_and_durations_are_times(times):
    data = Dataset(np.arange(20), np.arange(20), "regression", times=times[::-1])
    assert split_rows(data, OWN.split).test.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("split_by", [["who"], True])
def test_split_by_takes_one_column(split_by):
    table = engine.read_table(pd.DataFrame({"who": [1, 2] * 10, "x": range(20), "y": [0, 1] * 10}))
    with pytest.raises(ValueError, match="split_by must be one column"):
        table.to_dataset("y", split_by=split_by)
