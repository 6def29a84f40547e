import io

import numpy as np
import pytest
from scipy.io import savemat

from engine import Dataset, Experiment
from engine.files.export import link
from tests.engine.test_data_checks import sound
from tests.engine.test_data_fixes import messy
from tests.ui.finding import control
from tests.ui.test_own_data_page import data_of, upload, words
from ui.core import routes
from ui.data import pictures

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
    for page in ("playground", "diagnose", "learning_curves"):
        app.switch_page(str(routes.file(page))).run()
        assert WARNING in words(app.markdown) and "“letter” gives" in words(app.markdown)
    assert WARNING not in words(fixes(app)[0].click().run().markdown)
    assert "letter" not in data_of(app).from_columns


def test_a_finding_that_is_called_fine_stays_so_in_the_link(open_page):
    app = opened(open_page, leaky(), "buys")
    data = data_of(app)
    app.button("accept-data-leak-letter").click().run()
    assert data_of(app) is data and not fixes(app)
    record = link.unpack(app.session_state["link"][1][0]).record
    assert record.recipe.accepted == (("leak", "letter"),)
    assert fixes(app.button("undo").click().run())


def test_the_fix_for_a_rare_class_outlasts_the_next_fix(open_page):
    frame = sound(m=200).drop(columns="price").assign(buys=["yes"] * 10 + ["no"] * 190)
    frame.loc[20:30, "age"] = 999
    app = opened(open_page, frame, "buys")
    app.button("fix-data-rare_class-").click().run()
    app.button("fix-data-outliers-age").click().run()
    assert app.session_state["experiment"].model.class_weights == "balanced"
    assert not fixes(app)


def test_a_log_scale_reaches_the_formula_and_predict(open_page):
    frame = sound(m=40)[["income"]].assign(price=lambda f: 3 * f.income**0.5)
    app = opened(open_page, frame, "price")
    control(app, "data_log").set_value(["income", "target"]).run()
    app.session_state["experiment"] = app.session_state["experiment"].changed(model={"l2": 0})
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
