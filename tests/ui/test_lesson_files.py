"""A teacher's own lesson files, sound and faulty, and a student's way through one."""

import re

import pytest

from tests.ui.finding import controls
from ui.core.routes import ROOT, file
from ui.lessons import conditions, lesson_files
from ui.lessons.notebook import Entry

GUIDE = (ROOT / "docs" / "teaching.md").read_text("utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", GUIDE, re.DOTALL)[1]
VALUES = {"steps": 18, "outcome": "converged", "before.steps": 306, "cost": float("nan")}


@pytest.fixture
def add(tmp_path, monkeypatch):
    monkeypatch.setenv("THETALAB_LESSONS", str(tmp_path))

    def add(text, encoding="utf-8", name="mine"):
        (tmp_path / f"{name}.toml").write_bytes(text.encode(encoding))

    return add


@pytest.fixture
def start(add, open_page):
    def start(text=EXAMPLE, language="en"):
        add(text)
        app = open_page("lessons", language, lesson_entries={})
        app.button("lesson_open-mine").click().run()
        # Unlike a browser, AppTest does not stay on a page that the app has switched to.
        return app.switch_page(str(file("gradient_descent").relative_to(ROOT)))

    return start


def unescaped(alert):
    return alert.value.replace("\\", "").replace("\u2060", "")


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("steps < 0.1 * before.steps", True),
        ("10<steps<=18", True),
        ("10 < steps < 18", False),
        ("outcome == 'converged' and steps > -1e-3", True),
        ("outcome != 'converged' and steps > 0", False),
        ("outcome < 3", False),
        ("cost < 1", False),
    ],
)
def test_conditions(condition, expected):
    assert conditions.holds(condition, VALUES.__getitem__) is expected


@pytest.mark.parametrize(
    "text", ["", "steps", "steps <", "len(steps) > 1", "steps + 1 > 2", "a = 1"]
)
def test_anything_else_is_not_a_condition(text):
    with pytest.raises(ValueError):
        conditions.holds(text, lambda name: 0)


def test_a_file_saved_by_notepad_reads_the_same(add):
    add(EXAMPLE)
    add(EXAMPLE.replace("\n", "\r\n"), "utf-8-sig", name="notepad")
    lessons = lesson_files.lessons()
    assert lessons["notepad"][0].lesson == lessons["mine"][0].lesson


@pytest.mark.parametrize(
    ("old", "new", "clue"),
    [
        ("[[step]]", "[[step]", "line 4"),
        ("minutes =", "minuets =", "step 1. There is no setting called minuets"),
        ("text =", "# text =", "step 1. It needs text"),
        ('"gradient_descent"', '"descent"', "page cannot be 'descent'"),
        ("descent_alpha = 0.1", "descent_alfa = 0.1", "no setting called descent_alfa"),
        ("descent_alpha = 0.1", "backprop_epsilon = 0.5", "backprop_epsilon cannot be 0.5"),
        ("minutes =", "experiment.model.l2 = -1\nminutes =", "model.l2 cannot be -1"),
        ("minutes =", "experiment.features.columns = [7]\nminutes =", "it has only 2"),
        ("steps > before.steps", "steps >> before.steps", "is not a condition"),
        ("question =", "# question =", "A question goes with"),
    ],
)
def test_a_faulty_file_is_named_with_its_cause_and_spoils_no_other(add, open_page, old, new, clue):
    assert old in EXAMPLE
    add(EXAMPLE.replace(old, new, 1))
    app = open_page("lessons", lesson_entries={})
    (error,) = map(unescaped, app.error)
    assert "mine.toml" in error
    assert clue in error
    assert sum(button.key.startswith("lesson_open") for button in app.button) == 5


def test_a_file_in_another_encoding_says_so(add, open_page):
    add('title = "梯度下降"', "gbk")
    assert "UTF-8" in unescaped(open_page("lessons", "zh").error[0])


@pytest.mark.parametrize(
    ("old", "new", "clue"),
    [
        ("{steps}", "{stepz}", "Nothing called stepz is measured here. This page gives: outcome"),
        ("outcome == 'converged'", "outcome == 'diverged'", "does not bear out"),
        ("steps <= before.steps", "steps > 0", "the engine finds 2"),
    ],
)
def test_text_that_the_engine_contradicts_is_reported_not_shown(start, open_page, old, new, clue):
    assert old in EXAMPLE
    app = start(EXAMPLE.replace(old, new, 1))
    app.button("lesson_skip").click().run()
    assert clue in unescaped(app.sidebar.error[0])
    app = (
        open_page("lessons", remembered={"lesson_file": "mine"})
        .button("lesson_audit")
        .click()
        .run()
    )
    assert clue in unescaped(app.error[0])


def test_the_guides_example_plays_and_a_wrong_answer_is_corrected(start):
    app = start(language="zh")  # it has only English, which then serves for both
    app.button("lesson_check").click().run()
    assert controls(app)["descent_alpha"] == 0.2  # no answer, so nothing is revealed
    app.radio("lesson_answer-mine/1-zh").set_value(0)
    app.button("lesson_check").click().run()
    assert controls(app)["descent_alpha"] == 0.1
    assert app.session_state["lesson_entries"]["mine/1"] == Entry(
        done=True, answer=0, right_answer=1
    )
    assert "More" in app.sidebar.warning[0].value


def test_with_nothing_to_show_first_the_page_waits_for_the_prediction(start):
    app = start(
        re.sub(r"^before\.", "compare.bold.", EXAMPLE, flags=re.MULTILINE).replace(
            "before.", "bold."
        )
    )
    assert [info.value for info in app.main.info] == ["Predict first. Then it runs."]
    assert not app.main.success
    app.button("lesson_skip").click().run()
    assert "Converged" in app.main.success[0].value


def test_a_link_to_no_step_leads_to_the_list(open_page):
    app = open_page(lesson_entries={}, lesson_link={"lesson": "1-descent", "step": "99"})
    assert app.button("lesson_open-1-descent")
    assert "no step 99" in app.toast[0].value
