import base64
import io
import re

import numpy as np
import pytest
import streamlit as st
from scipy.io import savemat

from engine import Dataset, Experiment
from engine.data.splits import split_rows
from engine.export import link
from engine.files.tables.source import Source
from tests.engine.test_data_checks import dataset, sound
from tests.engine.test_data_fixes import messy
from tests.ui.finding import control, put, slot, work
from tests.ui.test_own_data_page import data_of, upload, words
from tests.ui.test_report import Reading, report
from ui.data import pictures
from ui.display import routes
from ui.display.widgets import _FOLD_LABELS
from ui.playground.offline import page as offline_page
from ui.session import own_data
from ui.sharing.link import _LINK

WARNING = "Scores may mislead"


def opened(open_page, frame, target, language="en"):
    frame = frame.rename(columns={target: "target"})
    return upload(open_page("data", language), frame.to_csv(index=False))


def fixes(app):
    return [button for button in app.button if (button.key or "").startswith("fix-")]


def leaky():
    frame = sound(m=80).drop(columns="price")
    return frame.assign(letter=frame.buys.map({"yes": "sent", "no": "none"}))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_fix_is_one_click_and_one_undo(open_page, language):
    app = opened(open_page, messy(), "price", language)
    before = []
    while fixes(app):
        before.append(data_of(app).fingerprint)
        assert not fixes(app)[0].click().run().exception
    assert (len(before), data_of(app).X.shape) == (4, (98, 3))
    for fingerprint in reversed(before):
        assert data_of(app.button("undo").click().run()).fingerprint == fingerprint


def test_a_finding_stands_beside_each_verdict_until_it_is_fixed(open_page):
    app = opened(open_page, leaky(), "buys")
    for page in ("playground", "mistakes", "report", "diagnose", "learning_curves"):
        app.switch_page(str(routes.file(page))).run()
        assert WARNING in words(app.markdown) and "“letter” gives" in words(app.markdown)
    assert WARNING not in words(fixes(app)[0].click().run().markdown)
    assert "letter" not in data_of(app).from_columns


def test_a_finding_stands_beside_predictions_the_search_and_the_written_scores(open_page):
    app = opened(open_page, leaky(), "buys")
    control(app, "data_tab").set_value("predict").run()
    assert words(app.markdown).count(WARNING) == 1
    assert words(app.button("solve").click().run().markdown).count(WARNING) == 2
    app.button("keep_tuned").click().run().switch_page(str(routes.file("report"))).run()
    sections = Reading(report(app.button("report_look").click().run())).sections
    assert all("may mislead: “letter” gives" in " ".join(each) for each in sections[2:7])


@pytest.mark.parametrize(
    ("name", "claims"), [("cubic", []), ("moons", ["rare"]), ("digits", ["copied", "rare"])]
)
def test_the_all_clear_names_only_what_was_checked(open_page, name, claims):
    said = words(open_page("data", experiment=Experiment(data={"name": name})).caption)
    checks = ("answer away", "copied", "wild", "not measured", "rare")
    assert [check for check in checks if check in said] == claims


def test_a_finding_travels_in_the_playable_file(monkeypatch):
    monkeypatch.setattr(st, "session_state", {})
    content = leaky().to_csv(index=False).encode()
    own_data.submit(Source("file", "t.csv", content).changed(target="buys"))
    (packed,) = re.findall(rb'type="text/plain">(.*?)<', offline_page.maker()())
    assert WARNING.encode() in base64.b64decode(packed)


def wild_in_test():
    frame = sound(m=100)
    frame.loc[split_rows(dataset(frame, "price"), Experiment().split).test[0], "age"] = 4500
    return frame.drop(columns="buys")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_wild_test_cells_are_named_after_the_look_and_fixed(open_page, language):
    app = opened(open_page, wild_in_test(), "price", language)
    app.switch_page(str(routes.file("report"))).run()
    assert "spoil" not in words(app.markdown) and "4,500" not in " ".join(
        Reading(report(app)).sections[6]
    )
    app.button("report_look").click().run()
    assert "4,500" in words(app.caption) and "4,500" in " ".join(Reading(report(app)).sections[6])
    slot(app, _FOLD_LABELS).clear()
    app.switch_page(str(routes.file("playground"))).run()  # its menu is open
    assert len(fixes(app)) == 1
    assert not fixes(fixes(app)[0].click().run()) and np.nanmax(data_of(app).X[:, 0]) < 100


def test_wild_test_cells_are_named_once_model_selection_unseals_them(open_page):
    app = put(opened(open_page, wild_in_test(), "price"), bias_tab="selection")
    assert WARNING not in words(app.switch_page(str(routes.file("bias_variance"))).run().markdown)
    assert "spoil the test score" in words(app.button("unseal_test").click().run().markdown)


def test_a_finding_that_is_called_fine_stays_so_in_the_link(open_page):
    app = opened(open_page, leaky(), "buys")
    data = data_of(app)
    app.button("accept-data-leak-letter").click().run()
    assert data_of(app) is data and not fixes(app)
    record = link.unpack(slot(app, _LINK)[1][0]).record
    assert record.recipe.accepted == (("leak", "letter"),)
    assert fixes(app.button("undo").click().run())


def test_the_fix_for_a_rare_class_outlasts_the_next_fix(open_page):
    frame = sound(m=200).drop(columns="price").assign(buys=["yes"] * 10 + ["no"] * 190)
    frame.loc[20:30, "age"] = 999
    app = opened(open_page, frame, "buys")
    app.button("fix-data-rare_class-").click().run()
    app.button("fix-data-outliers-age").click().run()
    assert work(app).experiment.model.class_weights == "balanced"
    assert not fixes(app)


def test_a_log_scale_reaches_the_formula_and_predict(open_page):
    frame = sound(m=40)[["income"]].assign(price=lambda f: 3 * f.income**0.5)
    app = opened(open_page, frame, "price")
    control(app, "data_log").set_value(["income", "target"]).run()
    put(app, experiment=work(app).experiment.changed(model={"l2": 0}))
    formula = control(app, "data_tab").set_value("formula").run().code[0].value
    assert formula == "target = exp(z)\n\nz = 1.099 + 0.5 × ln(income)"
    control(app, "data_tab").set_value("predict").run()
    control(app, "predict_from").set_value("file").run()
    assert upload(app, "income\n10000\n", key="predict_file").metric[0].value == "300"


def test_a_refused_log_scale_loses_nothing(open_page):
    app = opened(open_page, sound(m=40), "price")
    data = data_of(app)
    control(app, "data_log").set_value(["score"]).run()
    assert data_of(app) is data and control(app, "data_log").value == []
    assert "above 0" in words([*app.error, *app.warning, *app.toast])


def test_picture_data_is_shown_as_pictures(open_page):
    app = open_page("data", experiment=Experiment(data={"name": "digits"}))
    assert "8 × 8 pixels" in words(app.markdown)
    X, y = np.random.default_rng(0).random((30, 400)), np.arange(30).reshape(-1, 1) % 3
    savemat(file := io.BytesIO(), {"X": X, "y": y})
    assert "20 × 20 pixels" in words(upload(app, file.getvalue(), "digits.mat").markdown)


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize(("order", "rows"), [("C", [[1, 2], [3, 4]]), ("F", [[1, 3], [2, 4]])])
def test_each_picture_is_upright_and_over_its_label(task, order, rows):
    data = Dataset([[5, 5, 5, 5], [1, 2, 3, 4]], [1, 0], task, image_order=order)
    shown = pictures.columns(data, np.arange(2), ["0", "1"])
    chart = pictures.gallery(data, shown, "y")
    assert chart.data[0].z[:2, :2].tolist() == rows and chart.layout.xaxis.ticktext[0][-1] == "0"
