import io

import numpy as np
import openpyxl
import pytest
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from engine import Dataset, Experiment, train
from engine.experiment import SplitSettings
from engine.export import link
from engine.export.saved import save
from engine.files.tables import grid
from engine.files.tables.source import OwnData, Source
from tests.ui.finding import control, slot, work
from ui.data import drawing, editing, overview
from ui.data.predicting import TYPED
from ui.display import routes
from ui.jobs import compute
from ui.session import own_data
from ui.sharing.link import _LINK

QUICK = Experiment(model={"hidden": []}, training={"epochs": 20})
HOUSES = "id;size;town;price\n" + "".join(
    f"{i + 1};{40 + i * 7 % 31},5;{['Ely', 'Köln'][i % 2]};{100 + i * 13 % 47}\n" for i in range(20)
)


@pytest.fixture
def page(open_page):
    return open_page("data", experiment=QUICK)


def upload(app, content, name="houses.csv", key="data_file"):
    content = content.encode() if isinstance(content, str) else content
    app.file_uploader(key).set_value((name, content, "text/csv")).run()
    assert not app.exception
    return app


def data_of(app):
    return work(app).own_data


def words(elements):
    return " ".join(element.value for element in elements).replace("\\", "")


def test_an_upload_is_used_at_once_and_can_be_changed(page):
    upload(page, HOUSES)
    assert work(page).experiment.data.name == "own"
    assert data_of(page).feature_names == ("size", "town=Ely", "town=Köln")
    assert "**id** (ids)" in words(page.caption)
    control(page, "data_target").select("town").run()
    assert (data_of(page).task, data_of(page).feature_names) == (
        "classification",
        ("size", "price"),
    )
    control(page, "data_inputs").set_value(["price", "id"]).run()
    assert data_of(page).feature_names == ("id", "price")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (bytes(99), "binary"),
        (b"PK\x03\x04?", "damaged"),
        ("x,y\n1.5,a\n2,a", "same class"),
    ],
)
def test_a_bad_file_changes_nothing(page, content, cause):
    before = data_of(upload(page, HOUSES)), work(page).experiment
    upload(page, content, "bad.csv")
    assert cause in words(page.error)
    assert (data_of(page), work(page).experiment) == before


def test_a_misread_file_is_cured_by_an_override(page):
    upload(
        page, "A title, of sorts\n" + "".join(f"{i / 4},{i % 3},{i * 7 % 5}.5\n" for i in range(9))
    )
    assert "Line 2 has 3 cells" in words(page.error)
    control(page, "data_header").set_value(0).run()
    assert not page.error and data_of(page).X.shape == (9, 2)


def test_guesses_are_overruled_and_travel_in_the_link(page):
    rows = "".join(f"{i * 3 % 7},5;{['EU', 'NA', 'AS'][i % 3]}\n" for i in range(12))
    content = f"size;region\n{rows}Total;EU\n".encode()
    assert len(data_of(upload(page, content))) == 8 and "“NA”" in words(page.warning)
    control(page, "data_not_missing").set_value(["NA"]).run()
    control(page, "data_keep").set_value([14]).run()
    assert (len(data_of(page)), len(data_of(page).classes)) == (13, 3)
    token = slot(page, _LINK)[1][0]
    assert link.unpack(token).record.load(content).encoded.dataset.y.tolist() == [*data_of(page).y]


def test_choices_survive_another_encoding_and_a_wrong_one(page):
    upload(page, HOUSES.replace("town", "Größe").encode("cp1252"))
    control(page, "data_encoding").select("cp1252").run()
    control(page, "data_target").select("Größe").run()
    control(page, "data_encoding").select("utf-8").run()
    assert "not valid" in words(page.toast) and data_of(page).target_name == "Größe"
    control(page, "data_encoding").select("cp1251").run()
    assert data_of(page).target_name == "GrцЯe"


def test_an_id_as_the_target_has_to_be_confirmed(page):
    before = data_of(upload(page, HOUSES))
    control(page, "data_target").select("id").run()
    assert "looks like ids" in words(page.warning) and data_of(page) is before
    page.button("data_keep_target").click().run()
    assert control(page, "data_target").value == "price" and not page.warning
    control(page, "data_target").select("id").run()
    assert data_of(page.button("data_use_target").click().run()).target_name == "id"


def test_an_empty_sheet_can_be_left_again(page):
    book = openpyxl.Workbook()
    for row in [["x", "y"], *([i / 3, i * i] for i in range(9))]:
        book.active.append(row)
    book.create_sheet("Blank")
    book.save(file := io.BytesIO())
    control(upload(page, file.getvalue(), "book.xlsx"), "data_sheet").select("Blank").run()
    assert "Blank is empty" in words(page.error)
    control(page, "data_sheet").select("Sheet").run()
    assert not page.error and len(data_of(page)) == 9


def test_pasting_and_going_back(page):
    upload(page, HOUSES).text_area("data_pasted").set_value(
        "u\tv\n1\t2.5\n2\t4\n3\t6\n4\t9\n5\t9.5"
    )
    page.button("data_use_pasted").click().run()
    assert data_of(page).feature_names == ("u",)
    assert data_of(page.button("data_back").click().run()).target_name == "price"


def test_edits_from_the_grid_become_part_of_the_recipe():
    source = Source("file", "houses.csv", HOUSES.encode())
    window = editing.RowRange("key", 0, source, source.read().cells, 22, source)
    changes = {
        "edited_rows": {0: {"1": "99"}, 1: {"1": None}},
        "added_rows": [{"1": "1,5", "2": "Bath", "3": "7"}, {}],
        "deleted_rows": [2],
    }
    data = OwnData.load(editing.with_changes(window, changes)).encoded.dataset
    np.testing.assert_equal(data.X[[0, 1, 2, -1], 0], [99, np.nan, 61.5, 1.5])
    assert len(data) == 20 and "town=Bath" in data.feature_names


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_tab_works_on_built_in_data_and_on_a_copy(open_page, language):
    app = open_page("data", language, experiment=QUICK.changed(data={"name": "iris"}))
    for _ in ("built in", "copy"):
        for tab in ("table", "draw", "predict", "formula", "edit"):
            control(app, "data_tab").set_value(tab).run()
            assert not app.exception and not app.error
        if work(app).experiment.data.name == "iris":
            app.button("data_copy").click().run()
    assert data_of(app).X.shape == (150, 4)


def test_uploaded_rows_get_the_engines_predictions(page):
    control(upload(page, HOUSES), "data_tab").set_value("predict").run()
    control(page, "predict_from").set_value("file").run()
    upload(page, "town,size\nEly,50\nKöln,60.5\n", key="predict_file")
    run = train(work(page).experiment, data_of(page))
    expected = run.predict([[50, 1, 0], [60.5, 0, 1]])
    np.testing.assert_allclose(page.dataframe[0].value["Predicted price"], expected)


def test_formula_holds_the_learnt_numbers(open_page):
    line = QUICK.changed(data={"name": "line"}, model={"l2": 0}, training={"optimizer": "lbfgs"})
    assert (
        open_page("data", experiment=line, data_tab="formula").code[0].value == "y = 0.5 + 0.6 × x"
    )


def test_a_saved_file_restores_weights_and_history(page):
    own = OwnData.load(Source("file", "houses.csv", HOUSES.encode()))
    run = train(
        Experiment(data={"name": "own"}, training={"epochs": 9}).branched(4, 0.1, 1),
        own.encoded.dataset,
    )
    upload(page, save(run, own, 50), "work.json")
    shown = work(page).run.run_at_playhead()
    assert shown.experiment == run.experiment
    assert work(page).experiment.training.epochs == 50
    np.testing.assert_array_equal(shown.theta, run.theta)
    np.testing.assert_allclose(shown.scores.tolist(), run.scores.tolist(), rtol=1e-5)


def test_visitors_do_not_share_data_or_results(open_page):
    shared = len(compute._shared.done)
    first, second = (open_page("data", experiment=QUICK) for _ in range(2))
    upload(first, HOUSES)
    upload(second, HOUSES.replace("\n1;40", "\n1;400").replace("Ely", "Bath"))
    formulas = [
        control(app, "data_tab").set_value("formula").run().code[0].value for app in (first, second)
    ]
    assert "Ely" in formulas[0] and "Bath" not in formulas[0]
    assert "Bath" in formulas[1] and "Ely" not in formulas[1]
    assert len(compute._shared.done) == shared


def test_big_data_is_plotted_as_a_sample():
    X = np.random.default_rng(0).normal(size=(10_000, 3))
    y = 2 * X[:, 1] + X[:, 2]
    rows, training_rows, columns, share = overview.plotted_sample(
        Dataset(X, y, "regression"), SplitSettings()
    )
    assert (len(rows), training_rows, columns) == (overview.MOST_POINTS, 6_000, [1, 2])
    assert share == pytest.approx(np.corrcoef(X[rows, 1], y[rows])[0, 1] ** 2)


def test_the_fullest_drawing_fits_in_a_link():
    rng, count = np.random.default_rng(0), drawing.MOST_POINTS
    points = np.column_stack([rng.uniform(-3.5, 3.5, (count, 2)), rng.integers(5, size=count)])
    own = OwnData.load(drawing.source_of(points))
    assert link.pack_what_fits(Experiment(data={"name": "own"}), own)[1] == "everything"


def test_the_typical_row_holds_values_that_occur(page):
    rooms, income = [1, 2, 2, 2, 2, 2, 2, 2, 3, 9] * 3, [9e6, *[123456] * 8, 7] * 3
    rows = [
        f"{r},{money},{i * 7 % 13}.5\n"
        for i, (r, money) in enumerate(zip(rooms, income, strict=True))
    ]
    upload(page, "rooms,income,price\n" + "".join(rows))
    control(page, "data_log").set_value(["income"]).run()
    control(page, "data_tab").set_value("predict").run()
    assert slot(page, TYPED).latest.to_numpy().tolist() == [["2", "123456"]]


def test_an_upload_that_is_interrupted_is_taken_up_on_the_next_page(page, monkeypatch):
    with monkeypatch.context() as patch:  # as a click does, once the data is in use but not kept
        patch.setattr(own_data, "_keep", lambda attempt: st.stop())
        page.file_uploader("data_file").set_value(("houses.csv", HOUSES.encode(), "text/csv")).run()
    assert work(page).upload is None
    assert not page.switch_page(str(routes.file("report"))).run().exception
    assert work(page).upload.data.encoded.dataset is data_of(page)


def test_reading_ends_with_the_run_that_was_stopped(page, monkeypatch):
    chunks, pack = [], grid._packed

    def stop_and_pack(cells):
        get_script_run_ctx().script_requests.request_stop()
        chunks.append(cells)
        return pack(cells)

    monkeypatch.setattr(grid, "_CHUNK_CELLS", 8)
    monkeypatch.setattr(grid, "_packed", stop_and_pack)
    page.file_uploader("data_file").set_value(("houses.csv", HOUSES.encode(), "text/csv")).run()
    assert len(chunks) == 1
    assert work(page).upload is None


@pytest.mark.parametrize(("reached", "is_used"), [("_attempt", False), ("_keep", True)])
def test_stop_leaves_an_upload_wholly_unused_or_wholly_used(page, monkeypatch, reached, is_used):
    with monkeypatch.context() as patch:
        patch.setattr(own_data, reached, lambda source: st.stop())
        page.file_uploader("data_file").set_value(("houses.csv", HOUSES.encode(), "text/csv")).run()
    assert not page.button("stop_reading").click().run().exception
    assert bool(work(page).upload) == is_used
    assert (work(page).experiment.data.name == "own") == is_used
