"""What 1.0.0 wrote, when `scale_to_target` was off by default, trains to the cost that it had."""

import json
import tomllib
from pathlib import Path

import pytest

import engine
from engine.export import link
from engine.export.saved import open_with_logbook
from ui.lessons.lesson import Lesson
from ui.records import logbook

# Linear regression by plain Adam, the same with `scale_to_target`, and a network.
CASES = json.loads((Path(__file__).parents[1] / "fixtures/version_2.adam.json").read_text("utf-8"))


def opened(case):
    saved, book = open_with_logbook(case["saved"].encode())
    lesson = Lesson(**tomllib.loads(case["lesson"]))
    return {
        link.unpack(case["link"]).experiment,
        saved.run.experiment,
        book.attempts[0].experiment,
        logbook._restored(case["browser"]).experiment,
        lesson.steps[0].setups(lesson.base())[""].experiment,
    }


@pytest.mark.parametrize("case", CASES, ids=["plain", "scaled", "network"])
def test_links_files_browsers_and_lessons_keep_their_costs(case):
    (experiment,) = opened(case)
    assert engine.train(experiment).scores["train_cost"][-1] == pytest.approx(case["cost"], 1e-5)


def test_an_old_network_that_loses_its_layers_is_scaled():
    (network,), (scaled,) = opened(CASES[2]), opened(CASES[1])
    assert network.changed(model={"hidden": []}) == scaled


@pytest.mark.parametrize("is_on", [False, True])
@pytest.mark.parametrize("hidden", [[], [2]])
def test_what_is_stored_now_comes_back_as_it_is(hidden, is_on):
    experiment = engine.Experiment(model={"hidden": hidden}, training={"scale_to_target": is_on})
    attempt = logbook._restored(CASES[0]["browser"]).model_copy(update={"experiment": experiment})
    assert logbook._restored(logbook._stored(attempt)) == attempt
    assert link.unpack(link.pack(experiment)).experiment == experiment
