import numpy as np
import pytest

from engine import train
from tests.ui.finding import control, work
from tests.ui.test_own_data_page import HOUSES, QUICK, data_of, upload
from thetalab.words import number
from ui.display.text import LANGUAGES


def predicting(open_page, table, way="file", language="en"):
    app = upload(open_page("data", language, experiment=QUICK), table)
    control(app, "data_tab").set_value("predict").run()
    return control(app, "predict_from").set_value(way).run()


def test_pasted_rows_get_their_score_beside_guessing(open_page):
    app = predicting(open_page, HOUSES, "pasted")
    app.text_area("predict_pasted").set_value("town,size,Price\nEly,50,90\nKöln,60,150\nEly,9,\n")
    app.button("predict_use_pasted").click().run()
    run, y = train(work(app).experiment, data_of(app)), np.array([90, 150])
    answers = run.predict([[50, 1, 0], [60, 0, 1]]), run.dataset.y[run.split.train].mean()
    expected = [number(np.mean((y - each) ** 2) ** 0.5) for each in answers]
    held_out = number(run.scores["validation_error"][-1] ** 0.5)
    assert [metric.value for metric in app.metric] == [*expected, held_out]
    assert app.metric[0].label == "RMS error, your rows (2)"
    assert any("no usable **Price**: line 4" in warning.value for warning in app.warning)


def test_the_training_table_is_not_taken_for_new_rows(open_page):
    app = upload(predicting(open_page, HOUSES), HOUSES, key="predict_file")
    said = " ".join(warning.value for warning in app.warning)
    assert "trained on 12 of these 16 rows" in said and "unseen (4 in all)" in said


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("rows", ["1.5,cat", "1.5,fish", "1.5,?", "1e300,dog\n,cat\n2.5,<b>x"])
def test_odd_answers_break_nothing(open_page, language, rows):
    pets = "weight,pet\n" + "".join(
        f"{i % 2 * 9 + i / 7},{['cat', 'dog'][i % 2]}\n" for i in range(30)
    )
    app = upload(
        predicting(open_page, pets, "file", language), f"weight,pet\n{rows}\n", key="predict_file"
    )
    assert not app.error
