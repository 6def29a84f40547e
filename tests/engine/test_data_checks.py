"""Faults are planted in made-up tables, so what should be found is known beforehand."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Dataset, Experiment, check_data, read_table, train
from engine.data.real import CREDITS, load_real
from engine.data.splits import split_rows
from engine.data_checks.check import check_test_rows
from engine.errors import InputError
from engine.experiment import SplitSettings


def sound(seed=0, m=300):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "age": rng.integers(18, 80, m).astype(float),
            "income": rng.lognormal(10, 1, m).round(),
            "score": rng.normal(size=m).round(3),
            "town": rng.choice(["north", "south", "east"], m),
        }
    )
    frame["price"] = (200 + frame.age + 20 * frame.score + rng.normal(0, 15, m)).round(1)
    frame["buys"] = np.where(frame.score + rng.normal(size=m) > 0, "yes", "no")
    return frame


def dataset(frame, target):
    other = {"price": "buys", "buys": "price"}[target]
    return read_table(frame.drop(columns=other).to_csv(index=False).encode()).to_dataset(target)


def seen_rows(data):
    return np.setdiff1d(np.arange(len(data)), split_rows(data, Experiment().split).test)


@pytest.mark.parametrize("target", ["price", "buys"])
@pytest.mark.parametrize("m", [20, 60, 1000])
def test_sound_tables_get_no_alarm(target, m):
    assert not [found for seed in range(8) for found in check_data(dataset(sound(seed, m), target))]


@pytest.mark.parametrize("name", CREDITS)
def test_the_real_built_in_sets_get_no_alarm(name):
    assert check_data(load_real(name)) == []


def test_a_rare_class_comes_with_its_count():
    frame = sound().assign(buys=["yes"] * 12 + ["no"] * 288)
    (found,) = check_data(dataset(frame, "buys"))
    assert (found.code, found.label, found.members) == ("rare_class", "yes", 12)
    assert found.guessing == pytest.approx(0.04)


def test_copied_rows_are_counted_as_pandas_counts_them():
    frame = pd.concat([sound(m=100)] * 4, ignore_index=True)
    data = dataset(frame, "buys")
    (found,) = check_data(data)
    split = split_rows(data, Experiment().split)
    assert found.code == "duplicates"
    assert found.repeats == frame.iloc[seen_rows(data)].duplicated().sum()
    assert found.crossing == np.isin(split.validation % 100, split.train % 100).sum()


def test_rows_that_repeat_by_nature_are_no_copies():
    rng = np.random.default_rng(0)
    X = rng.integers(0, 3, (600, 4))
    assert check_data(Dataset(X, X[:, 0] + rng.normal(size=600) > 1, "classification")) == []


@pytest.mark.parametrize(
    ("target", "giveaway"),
    [
        ("buys", lambda f: f.buys.map({"yes": "sent", "no": "none"})),
        ("buys", lambda f: (f.buys == "yes") * (100 + f.age)),
        ("buys", lambda f: f.income.where(f.buys == "yes") + 1),  # only its gaps tell
        ("price", lambda f: np.log(f.price)),
        ("price", lambda f: (f.price * 0.13).round(1)),
    ],
)
def test_a_column_made_from_the_target_is_named(target, giveaway):
    found = check_data(dataset(sound().assign(after=giveaway), target))
    assert [(one.code, one.column) for one in found] == [("leak", "after")]


@pytest.mark.parametrize(
    ("column", "value", "is_placeholder"),
    [("price", -9999, True), ("age", 999, True), ("income", -999, True), ("age", 4500, False)],
)
def test_wild_values_are_found_on_their_rows(column, value, is_placeholder):
    frame = sound()
    rows = seen_rows(dataset(frame, "price"))[[5, 50]].tolist()
    frame.loc[rows, column] = value
    (found,) = check_data(dataset(frame, "price"))
    assert (found.code, found.column, list(found.positions)) == ("outliers", column, rows)
    assert (found.is_placeholder, found.in_target) == (is_placeholder, column == "price")


def with_zeros(share, values):
    rng = np.random.default_rng(1)
    return np.where(rng.random(300) < share, 0, values(rng))


@pytest.mark.parametrize(
    ("name", "share", "values"),
    [
        ("x", 0.2, lambda rng: rng.normal(240, 45, 300).round()),
        ("RestingBP", 0.01, lambda rng: rng.normal(130, 18, 300).round()),
        ("胰岛素", 0.5, lambda rng: rng.lognormal(4.8, 0.6, 300).round()),
        ("price", 0.1, lambda rng: rng.normal(250, 30, 300).round()),
    ],
)
def test_zeros_that_stand_for_not_measured_are_found(name, share, values):
    frame = sound().assign(**{name: with_zeros(share, values)})
    data = dataset(frame, "price")
    (found,) = check_data(data)
    assert (found.code, found.column, found.in_target) == ("zeros", name, name == "price")
    assert list(found.positions) == [row for row in seen_rows(data) if frame[name][row] == 0]


def test_a_skewed_column_is_found_by_the_rows_that_it_shares_with_a_plain_case():
    skewed = with_zeros(0.5, lambda rng: rng.lognormal(4.8, 0.6, 300).round())
    assert check_data(dataset(sound().assign(u=skewed), "price")) == []
    frame = sound().assign(u=skewed, v=with_zeros(0.05, lambda rng: rng.normal(72, 9, 300)))
    assert [found.column for found in check_data(dataset(frame, "price"))] == ["u", "v"]


@pytest.mark.parametrize(
    ("name", "share", "values"),
    [
        ("x", 0, lambda rng: rng.poisson(5, 300)),  # a count
        ("x", 0.3, lambda rng: rng.poisson(8, 300)),
        ("x", 0.6, lambda rng: rng.gamma(0.8, 6, 300).round(1)),  # rainfall
        ("x", 0.9, lambda rng: rng.normal(1900, 300, 300).round()),  # capital losses
        ("x", 0.3, lambda rng: 1),  # a flag
        ("x", 0.4, lambda rng: rng.gamma(2, 0.7, 300).round(1)),  # ST depression
        ("x", 0.3, lambda rng: (255 * rng.beta(1, 0.5, 300)).round()),  # a pixel
        ("weight", 0.3, lambda rng: rng.random(300).round(2)),
        ("garage_area", 0.06, lambda rng: rng.normal(480, 80, 300).round()),
    ],
)
def test_true_zeros_are_left_alone(name, share, values):
    assert check_data(dataset(sound().assign(**{name: with_zeros(share, values)}), "price")) == []


def test_the_heart_tables_unmeasured_columns_are_found_and_no_others(reference):
    data = read_table(reference / "tables/heart.csv").to_dataset("HeartDisease")
    for seed in range(5):
        found = {(each.code, each.column) for each in check_data(data, SplitSettings(seed=seed))}
        assert found - {("zeros", "RestingBP")} == {("zeros", "Cholesterol")}


@pytest.mark.parametrize(("inputs", "is_spoilt"), [([0, 1, 2], True), ([1, 2], False)])
def test_a_wild_test_cell_is_blamed_only_if_it_moves_the_score(inputs, is_spoilt):
    frame = sound()
    row = split_rows(dataset(frame, "price"), SplitSettings()).test[7]
    frame.loc[row, "age"] = 4500
    data = dataset(frame, "price")
    exact = {"model": {"hidden": []}, "training": {"optimizer": "normal_equation"}}
    run = train(Experiment(features={"columns": inputs}, **exact), data)
    test = run.split.test
    errors = (run.predict(data.X[test]) - data.y[test]) ** 2
    found = check_test_rows(data, test, errors)
    assert check_data(data) == [] and bool(found) == is_spoilt
    if found:
        assert [(cell.column, cell.positions) for cell in found.cells] == [("age", (row,))]
        assert found.share == pytest.approx(errors[7] / errors.sum())


@given(st.sampled_from(["price", "buys"]), st.integers(0, 99), st.booleans(), st.data())
def test_no_change_to_a_test_rows_inputs_changes_a_finding(target, seed, is_faulty, draws):
    frame = sound(seed, 80)
    if is_faulty:
        frame.loc[:5, "age"] = 999
        frame = pd.concat([frame.assign(after=frame[target])] * 2)
    data, settings = dataset(frame, target), SplitSettings(seed=seed)
    test, X = split_rows(data, settings).test, data.X.copy()
    cells = st.sampled_from([np.nan, -9999, 0, 1e12]) | st.floats(-1e6, 1e6)
    X[test] = X[draws.draw(st.permutations(range(len(X))))[: len(test)]]  # copies of other rows
    for row in draws.draw(st.lists(st.sampled_from(test.tolist()))):
        X[row, draws.draw(st.integers(0, X.shape[1] - 1))] = draws.draw(cells)
    names = {"target_name": target, "from_columns": data.from_columns}
    changed = Dataset(X, data.y, data.task, allow_missing=True, **names)
    found = check_data(data, settings)
    assert check_data(changed, settings) == found
    assert not is_faulty or {one.code for one in found} == {"leak", "duplicates", "outliers"}


@pytest.mark.parametrize("arguments", [([[1, 2]],), (Dataset([[1], [2]], [1, 2], "regression"), 3)])
def test_a_wrong_argument_is_refused_by_name(arguments):
    with pytest.raises(InputError, match=r"dataset|experiment"):
        check_data(*arguments)


def test_placeholder_targets_do_not_hide_a_leak():
    frame = sound().assign(tax=lambda table: np.log(table.price))
    dearest = frame.price.iloc[seen_rows(dataset(frame, "price"))].nlargest(2).index
    frame.loc[dearest, "price"] = -9999
    found = check_data(dataset(frame, "price"))
    assert [(each.code, each.column) for each in found] == [("leak", "tax"), ("outliers", "price")]
