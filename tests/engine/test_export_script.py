import inspect
import re
import subprocess
import sys
from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Dataset, Experiment, train
from engine.experiment import InitName
from engine.export.script import numpy_script
from engine.files.tables import read_table
from engine.model.activations import ACTIVATIONS
from engine.model.outputs import OUTPUTS
from engine.model.propagation import backward
from engine.training.loop import LOOPS
from engine.training.run import SCORES

CHANGES = [
    {"until": 10, "learning_rate": 0.1, "l2": 0},
    {"until": 25, "learning_rate": 0.01, "l2": 3},
]


def run_here(script, capsys):
    names = {"__name__": "__main__"}
    exec(script, names)
    return parsed(capsys.readouterr().out), names


def parsed(output):
    return {name: float(value) for name, value in map(str.split, output.splitlines())}


def assert_matches(printed, run, rel=1e-4):
    shown = dict(zip(SCORES, run.scores[-1], strict=True))
    expected = {k: v for k, v in shown.items() if k != "objective" and not np.isnan(v)}
    assert printed == pytest.approx(expected, rel=rel, abs=1e-9)


def test_script_runs_alone_and_prints_the_numbers_on_screen(tmp_path):
    run = train(
        Experiment(data={"noise": 0.02}, model={"hidden": [8, 8]}, training={"epochs": 1000})
    )
    script = numpy_script(run)
    (tmp_path / "model.py").write_text(script, encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-I", "model.py"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert_matches(parsed(done.stdout), run)
    imported = set(re.findall(r"^(?:from|import) (\w+)", script, re.MULTILINE))
    assert imported - sys.stdlib_module_names == {"numpy"}
    assert "def adam" in script
    assert not re.search("def (momentum|relu|softmax|lbfgs|exact_theta|require_)", script)


@pytest.mark.parametrize("output", OUTPUTS)
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_every_entry_of_the_engines_tables_exports(activation, output, capsys):
    run = train(
        Experiment(
            data={"name": "sine" if output == "linear" else "moons", "size": 30},
            model={"hidden": [3], "activation": activation, "output": output},
            training={"epochs": 10},
        )
    )
    script = numpy_script(run)
    assert inspect.getsource(backward).partition('"""')[2] in script
    assert_matches(run_here(script, capsys)[0], run)


@pytest.mark.parametrize("optimizer", sorted(set(LOOPS) - {"normal_equation"}))
@given(data=st.data())
def test_any_settings_give_the_same_numbers(optimizer, data):
    def pick(*options):
        return data.draw(st.sampled_from(options))

    name = pick("spiral", "blobs", "sine", "bumps")
    outputs = ["auto"] if name in ("sine", "bumps") else sorted(set(OUTPUTS) - {"linear"})
    experiment = Experiment(
        data={"name": name, "size": 60, "noise": 0.1, "classes": pick(2, 3)},
        split={"validation": pick(0.2, 0), "test": pick(0.2, 0)},
        features={
            "degree": pick(1, 3),
            "sines": pick(False, True),
            "standardize": pick(True, False),
            "columns": pick(None, [0]),
        },
        model={
            "hidden": pick([4], [], [1, 3]),
            "activation": pick(*ACTIVATIONS),
            "output": pick(*outputs),
            "l1": pick(0, 0.5),
            "init": pick(*get_args(InitName)),
        },
        training={
            "optimizer": optimizer,
            "epochs": pick(30, 0),
            "learning_rate": 0.01,
            "batch_size": pick(None, 7, 500),
            "earlier": pick([], CHANGES),
            "seed": 3,
        },
    )
    run, lines = train(experiment), []
    names = {
        "__name__": "__main__",
        "print": lambda *words: lines.append(" ".join(map(str, words))),
    }
    with np.errstate(all="ignore"):
        exec(numpy_script(run), names)
    assert_matches(parsed("\n".join(lines)), run)


@pytest.mark.parametrize(
    ("size", "l2", "standardize"), [(40, 0, False), (40, 2, True), (8, 0, True)]
)
def test_normal_equation(size, l2, standardize, capsys):
    run = train(
        Experiment(
            data={"name": "sine", "size": size, "noise": 0.2},
            features={"degree": 9, "standardize": standardize},
            model={"hidden": [], "l2": l2},
            training={"optimizer": "normal_equation"},
        )
    )
    assert_matches(run_here(numpy_script(run), capsys)[0], run)


@pytest.mark.parametrize("epochs", [10, 20, 40])
def test_normal_equation_uses_the_lambda_of_its_last_epoch(epochs, capsys):
    run = train(
        Experiment(
            data={"name": "sine", "size": 40, "noise": 0.2},
            model={"hidden": [], "l2": 30},
            training={"optimizer": "normal_equation", "earlier": CHANGES, "epochs": epochs},
        )
    )
    assert run.epoch == min(epochs, 26)
    assert_matches(run_here(numpy_script(run), capsys)[0], run)


def test_test_scores_wait_to_be_asked_for(capsys):
    run = train(Experiment(data={"name": "iris"}, training={"epochs": 40}))
    script = numpy_script(run).replace("SHOW_TEST = False", "SHOW_TEST = True")
    printed, _ = run_here(script, capsys)
    rows = run.split.test
    expected = run.score(run.dataset.X[rows], run.dataset.y[rows])
    assert (printed["test_cost"], printed["test_error"]) == pytest.approx(expected, rel=1e-4)


def test_gaps_and_categories_are_treated_as_in_the_app(reference, capsys):
    data = read_table(reference / "files/penguins_raw.csv").to_dataset("Body Mass (g)")
    run = train(Experiment(data={"name": "own"}, training={"epochs": 200}), data)
    assert_matches(run_here(numpy_script(run), capsys)[0], run)


def test_names_stay_text(capsys):
    names = ['"""\nraise SystemExit\n"""', "{rows} \\ '好瓜'"]
    labels = ["'); raise SystemExit #", "=1+1\r\n"]
    X = np.random.default_rng(0).normal(size=(20, 2))
    data = Dataset(X, labels * 10, feature_names=names, target_name="\nraise SystemExit")
    run = train(Experiment(training={"epochs": 5}), data)
    printed, found = run_here(numpy_script(run), capsys)
    assert_matches(printed, run)
    assert (found["INPUTS"], found["CLASSES"]) == (names, labels)
    assert found["TARGET"] == "\nraise SystemExit"
