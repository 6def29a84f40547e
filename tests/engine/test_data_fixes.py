"""Each fix is a change of recipe. What it should give is worked out here with pandas."""

import contextlib
import io

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

from engine import Experiment, check_data, read_table, train
from engine.errors import InputError
from engine.export import link
from engine.export.frames import predict, predictions_frame
from engine.export.saved import open_saved, save
from engine.export.script import numpy_script
from engine.files.tables.fixes import fixed
from engine.files.tables.new_rows import encode_new_rows
from engine.files.tables.source import OwnData, Source
from engine.mistakes.held_out import held_out_answers
from tests.engine.test_data_checks import sound

EXACT = Experiment(
    data={"name": "own"}, model={"hidden": [], "l2": 0}, training={"optimizer": "normal_equation"}
)


def load(frame, **choices):
    content = frame.to_csv(index=False).encode()
    return OwnData.load(Source("file", "table.csv", content).changed(target="price", **choices))


def messy():
    frame = sound(m=100).drop(columns=["buys", "town"])
    frame["tax"] = (frame.price * 0.13).round(2)
    frame.loc[[3, 40], "price"] = -9999
    frame.loc[[7, 8, 9], "age"] = 999
    return pd.concat([frame] * 3, ignore_index=True)


@pytest.mark.parametrize("pick", [0, -1])
@pytest.mark.parametrize("log", [[], ["age"]])
def test_fixes_in_any_order_end_at_the_clean_table_and_travel(pick, log):
    own = load(messy(), log=log)
    for _ in range(4):
        own = OwnData.load(fixed(own, check_data(own.encoded.dataset)[pick]))
    data = own.encoded.dataset
    assert check_data(data) == []
    clean = messy().drop_duplicates().query("price > 0").replace(999, np.nan)
    clean[log] = np.log(clean[log])
    np.testing.assert_allclose(data.X, clean[["age", "income", "score"]])
    np.testing.assert_array_equal(data.y, clean.price)

    token = link.pack_what_fits(EXACT, own)[0]
    from_link = link.unpack(token).record.load(own.source.content).encoded.dataset
    from_file = open_saved(save(train(EXACT, data), own)).run.dataset
    assert from_link.fingerprint == from_file.fingerprint == data.fingerprint


@pytest.mark.parametrize("column", ["age", "price"])
def test_unmeasured_zeros_become_gaps_or_lose_their_rows(column):
    frame = sound(m=100).drop(columns=["buys", "town"])
    frame.loc[:14, column] = 0
    own = load(frame)
    data = OwnData.load(fixed(own, *check_data(own.encoded.dataset))).encoded.dataset
    clean = frame.replace(0, np.nan).dropna(subset="price")
    np.testing.assert_array_equal(np.c_[data.X, data.y], clean)
    assert check_data(data) == []


def test_a_new_row_beyond_a_bound_is_filled_like_a_gap():
    own = load(messy(), inputs=["age"], bounds={"age": (None, 999)})
    X, notes = encode_new_rows(read_table(b"age\n30\n999\n5000\n"), own.encoded.inputs)
    np.testing.assert_array_equal(X[:, 0], [30, np.nan, np.nan])
    assert notes[0].details == {"count": 2, "lines": "3, 4", "column": "age"}


def test_a_log_target_is_converted_once():
    frame = sound(m=60)[["income", "price"]]
    run = train(EXACT, read_table(frame).to_dataset("price", log=["price"]))
    X, y, rows = run.dataset.X, run.dataset.y, run.split.train
    logs = LinearRegression().fit(X[rows], y[rows]).predict(X)
    np.testing.assert_allclose(run.predict(frame), np.exp(logs))
    with pytest.raises(ValueError, match="remove the call to in_own_units"):
        run.dataset.in_own_units(run.predict(frame))

    # What is compared with y, or drawn over it, stays on its scale.
    np.testing.assert_allclose(held_out_answers(run).predicted, logs[run.split.validation])
    drawn = np.concatenate([trace.y for trace in run.plot("fit").data]).astype(float)
    assert np.nanmax(drawn) < 2 * y.max()


def test_a_log_scale_takes_and_gives_the_users_units():
    frame = sound(m=60)[["income", "age", "price"]]
    own = load(frame, log=["income", "price"])
    run = train(EXACT, own.encoded.dataset)
    X, rows = np.column_stack([np.log(frame.income), frame.age]), run.split.train
    oracle = LinearRegression().fit(X[rows], np.log(frame.price[rows]))

    new, _ = encode_new_rows(read_table(b"income,age\n30000,40\n"), own.encoded.inputs)
    expected = np.exp(oracle.predict([[np.log(30000), 40]]))
    np.testing.assert_allclose(predict(run, new).predicted, expected)
    table = predictions_frame(run, with_test=True)
    np.testing.assert_allclose(table.actual, frame.price)
    np.testing.assert_allclose(table.predicted, np.exp(oracle.predict(X)))

    script = {"__name__": "__main__"}
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(numpy_script(run), script)
    assert (script["INPUTS"], script["TARGET"]) == (["ln(income)", "age"], "ln(price)")
    assert f"{run.scores[-1]['train_cost']:.6g}" in printed.getvalue()


@pytest.mark.parametrize(
    ("column", "code"),
    [("score", "log_not_positive"), ("town", "log_needs_numbers"), ("nope", "unknown_column")],
)
def test_what_has_no_logarithm_is_refused(column, code):
    with pytest.raises(InputError) as refusal:
        load(sound(m=30), log=[column])
    assert (refusal.value.code, refusal.value.details["column"]) == (code, column)
