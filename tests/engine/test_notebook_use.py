"""DataFrames in, raw rows predicted, links out, and the slips made on the way."""

import pickle
import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import engine
from engine.data.dataset import Split
from engine.export import link

QUICK = engine.Experiment(model={"hidden": [3]}, training={"epochs": 30})


def pets(m=40):
    rng = np.random.default_rng(0)
    weight, length = rng.normal([[5], [900]], [[1], [50]], (2, m))
    frame = pd.DataFrame({"weight": weight, "coat": rng.choice(["long", "short"], m)})
    frame = frame.assign(length=length, zone=pd.Categorical(rng.choice([1, 2, 3], m)))
    frame.loc[3, "length"], frame.loc[5, "coat"] = np.nan, None
    return frame.assign(pet=np.where(weight > 5, "dog", "cat"))


PETS = pets()
RUN = engine.train(QUICK, engine.read_table(PETS).to_dataset(target="pet"))
NUMBERS = PETS[["weight", "length"]].fillna(900)


def test_a_frame_gives_the_dataset_that_its_file_does_and_is_left_alone():
    frame = PETS.assign(id=range(100, 140), day=pd.date_range("2024-01-01", periods=40), ok=True)
    frame.index, before = frame.index[::-1], frame.copy()
    ours = engine.read_table(frame).to_dataset("pet")
    file = engine.read_table(frame.to_csv(index=False).encode())
    theirs = file.to_dataset("pet", kinds={"zone": "category"})
    assert (ours.fingerprint, ours.feature_names) == (theirs.fingerprint, theirs.feature_names)
    assert list(ours.features_by_column) == ["weight", "coat", "length", "zone"]
    assert frame.reset_index(drop=True).equals(before)


@pytest.mark.parametrize("dtype", ["float64", "float32", "Float64", "Int64", "object"])
def test_a_frames_numbers_are_kept_to_the_last_digit(dtype):
    values = [1234, -7, None, 0] if dtype == "Int64" else [1.234, 1 / 3, np.nan, -2e-30]
    frame = pd.DataFrame({"a": pd.Series(values, dtype=dtype), "y": [1.5, 2.5, 3.5, 7.5]})
    X = engine.read_table(frame).to_dataset("y").X
    np.testing.assert_array_equal(X[:, 0], frame.a.to_numpy(float, na_value=np.nan))


@pytest.mark.parametrize(
    "labels", [[False, True], ["0", "1"], [-1, 1], ["a", "b"], pd.Categorical([0.5, 7])]
)
def test_predictions_are_the_frames_own_labels(labels):
    y = pd.Series(labels).iloc[(PETS.weight > 5).astype(int)].reset_index(drop=True)
    frame = NUMBERS.assign(**{" is  big": y})
    run = engine.train(QUICK, engine.read_table(frame).to_dataset(" is  big"))
    assert (run.predict(frame) == y).mean() > 0.8
    assert opened(run.link()).own.encoded.dataset.is_classification


def test_a_categorical_target_is_classes_however_many_it_has():
    frame = NUMBERS.assign(y=pd.Categorical(np.arange(40) % 13))
    assert len(engine.read_table(frame).to_dataset("y").classes) == 13


def test_no_row_of_a_frame_is_taken_for_a_total_or_a_blank():
    rows = pd.concat([PETS.head(2), pd.DataFrame([{}, {"coat": "Total"}])])
    with pytest.warns(UserWarning, match=r"'Total' in coat \(row 4\) is a category that training"):
        assert len(RUN.predict(rows)) == 4


@settings(max_examples=10, deadline=None)
@given(st.permutations(list(PETS)), st.lists(st.integers(0, 39), min_size=1, max_size=4))
def test_raw_rows_in_any_order_of_columns_get_the_answers_of_their_encoded_rows(columns, rows):
    raw, expected = PETS.iloc[rows][columns], RUN.predict_proba(RUN.dataset.X[rows])
    encoded = pd.DataFrame(RUN.dataset.X[rows], columns=RUN.dataset.feature_names).iloc[:, ::-1]
    in_order = PETS.iloc[rows, :4].to_numpy().tolist()
    table = engine.read_table(raw.to_csv(index=False).encode(), header=1)
    for form in (raw, raw.to_dict("records"), raw.to_dict("list"), encoded, in_order, table):
        np.testing.assert_array_equal(RUN.predict_proba(form), expected)
    for one in (raw.iloc[0], raw.iloc[0].to_dict(), in_order[0]):
        np.testing.assert_allclose(RUN.predict_proba(one), expected[:1])


def test_a_dataset_keeps_a_frames_names_and_predict_goes_by_them():
    data = engine.Dataset(NUMBERS, PETS.pet)
    assert (data.feature_names, data.target_name) == (("weight", "length"), "pet")
    run = pickle.loads(pickle.dumps(engine.train(QUICK, data)))
    expected = run.predict(data.X).tolist()
    assert run.predict(NUMBERS[["length", "weight"]].assign(more="x")).tolist() == expected
    assert run.predict(pd.DataFrame(data.X)).tolist() == expected
    with pytest.warns(UserWarning, match="taken in order"):
        assert run.predict(NUMBERS.set_axis(["a", "b"], axis=1)).tolist() == expected
    for model in (run, RUN):
        with pytest.raises(ValueError, match=r"lack these columns: .*length"):
            model.predict(NUMBERS.rename(columns={"length": "lenght"}))


def test_data_without_names_takes_a_frame_in_order_and_one_input_takes_a_column():
    run = engine.train(QUICK, engine.Dataset(NUMBERS.to_numpy(), PETS.pet))
    assert run.predict(NUMBERS).tolist() == run.predict(NUMBERS.to_numpy()).tolist()
    for name in ("weight", "coat"):
        run = engine.train(QUICK, engine.read_table(PETS).to_dataset("pet", [name]))
        expected = run.predict(run.dataset.X).tolist()
        assert run.predict(PETS[name]).tolist() == expected
        assert run.predict(PETS[name].tolist()).tolist() == expected


def opened(address):
    return link.unpack(parse_qs(urlsplit(address).query)["s"][0])


@pytest.mark.parametrize(
    "data",
    [
        None,
        RUN.dataset,
        engine.read_table(PETS).to_dataset("weight", log=["length"], bounds={"weight": (4, None)}),
        engine.Dataset(NUMBERS, PETS.weight > 5),
        engine.Dataset(NUMBERS.round(), np.where(PETS.weight > 5, "NA", "EU")),
        engine.Dataset(PETS[["length"]], PETS.length.fillna(1), "regression", allow_missing=True),
    ],
)
def test_a_link_gives_the_app_the_same_run(data):
    run = engine.train(QUICK, data)
    address = run.link("https://example.org/lab/")
    experiment, _, own = opened(address)
    assert address.startswith("https://example.org/lab/?s=")
    assert np.array_equal(engine.train(experiment, own and own.encoded.dataset).theta, run.theta)


def test_a_link_asks_for_the_file_that_was_read_or_for_one_that_it_writes(tmp_path):
    pets(900).to_csv(file := tmp_path / "pets.csv", sep=";", decimal=",", index=False)
    run = engine.train(QUICK, engine.read_table(file).to_dataset("pet"))
    record = opened(run.link()).record
    assert (record.name, record.text) == ("pets.csv", None)
    assert record.load(file.read_bytes()).encoded.dataset.fingerprint == run.dataset.fingerprint

    run = engine.train(QUICK, engine.read_table(pets(900)).to_dataset("pet"))
    with pytest.warns(UserWarning, match="too large for a link: write run.link"):
        run.link()
    with pytest.raises(FileExistsError):
        run.link(data_file=file)
    record = opened(run.link(data_file=(new := tmp_path / "new.csv"))).record
    assert record.load(new.read_bytes()).encoded.dataset.fingerprint == run.dataset.fingerprint


def test_a_link_that_would_give_another_run_is_refused():
    data = engine.Dataset(NUMBERS, PETS.pet, given_split=Split(*np.split(np.arange(40), [20, 30])))
    with pytest.raises(ValueError, match="given_split"):
        engine.train(QUICK, data).link()


X, Y, TABLE = NUMBERS.to_numpy(), (PETS.pet == "dog").to_numpy(int), engine.read_table(PETS)
ONE_UNIT, THREE = (engine.Network([2, 1]), [np.zeros((1, 3))]), engine.Network([2, 3])


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        (lambda: engine.train(X, Y), "write train(Experiment(), Dataset(X, y))"),
        (lambda: engine.tune(RUN.dataset), "must be an Experiment, not Dataset"),
        (lambda: engine.train(QUICK, TABLE), "write table.to_dataset(target="),
        (lambda: engine.diagnose(QUICK, PETS), "write read_table(frame).to_dataset(target="),
        (lambda: engine.learning_curve(QUICK, (X, Y)), "write Dataset(X, y)"),
        (lambda: QUICK.changed(l2=1), 'write model={"l2": 1}'),
        (lambda: QUICK.changed(model={"epochs": 9}), 'write training={"epochs": 9}'),
        (lambda: QUICK.changed(model=1), "model must be a valid dictionary"),
        (lambda: engine.Experiment(hidden=[4]), 'write model={"hidden": [4]}'),
        (lambda: TABLE.to_dataset(kinds={"zone": "numeric"}), "one of number, category"),
        (lambda: engine.cost_and_gradient(*ONE_UNIT, X, 2 * Y - 1), "write (Y + 1) / 2"),
        (lambda: engine.check_gradient(THREE, [np.zeros((3, 3))], X, Y + 1), "np.unique(y)"),
        (lambda: engine.cost_and_gradient(ONE_UNIT[0], np.zeros(3), X, Y), "network.roll("),
        (lambda: engine.cost_and_gradient(*ONE_UNIT, np.c_[np.ones(len(X)), X], Y), "X[:, 1:]"),
        (lambda: engine.Classifier(hidden=8).fit(X, Y), "a list, such as [8]"),
        (lambda: engine.Dataset(X, PETS.weight), 'task="regression"'),
        (lambda: engine.Dataset(X[:4], PETS.weight[:4]), 'task="regression"'),
        (lambda: engine.Dataset(X, NUMBERS.length.astype(int)), 'task="regression"'),
        (lambda: engine.Dataset(np.ones(999), np.arange(999) % 120), 'task="regression"'),
        (lambda: engine.Dataset(PETS, Y), "write read_table(frame).to_dataset("),
        (lambda: engine.read_table(X), "Dataset(X, y) for arrays"),
        (lambda: engine.read_table(PETS, header=2), "header is for files"),
    ],
)
def test_a_slip_is_told_what_to_write(slip, advice):
    with pytest.raises(ValueError, match=re.escape(advice)):
        slip()


def test_numbers_that_are_classes_still_need_no_task():
    for y in (Y + 0.5, np.arange(40) % 20, np.arange(40.0) % 3):
        assert engine.Dataset(X, y).is_classification
    assert len(engine.Dataset(X, PETS.weight, "classification").classes) == 40
