import io
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as some
from scipy import sparse
from scipy.io import savemat
from scipy.special import expit, softmax

import engine
from engine.data.named import load
from engine.errors import InputError
from engine.export import link
from engine.export.saved import open_saved, save
from engine.export.script import numpy_script
from engine.files.weights import read_weights, with_checksums, with_weights

RNG = np.random.default_rng(0)
FIRST, SECOND = RNG.normal(size=(30, 5)), RNG.normal(size=(3, 31))
PLAIN = engine.Experiment(
    data={"name": "iris"},
    features={"standardize": False},
    model={"activation": "sigmoid"},
    training={"optimizer": "lbfgs", "epochs": 0},
)
IRIS = load(PLAIN.data)


def mat(compress=True, **variables):
    savemat(file := io.BytesIO(), variables, do_compression=compress)
    return file.getvalue()


def loaded(content):
    return with_weights(PLAIN, IRIS, read_weights(content))


def test_loaded_weights_are_the_model_and_travel(tmp_path):
    experiment = loaded(
        mat(theta_2=SECOND, theta_1=sparse.csc_array(FIRST), theta=[1, 2], note="a")
    )
    hidden = expit(IRIS.X @ FIRST[:, 1:].T + FIRST[:, 0])
    expected = softmax(hidden @ SECOND[:, 1:].T + SECOND[:, 0], axis=1)
    np.testing.assert_allclose(engine.train(experiment).predict_proba(IRIS.X), expected)

    run = engine.train(experiment.changed(training={"epochs": 3}))
    assert open_saved(save(run)).run.experiment == run.experiment
    (script := tmp_path / "model.py").write_text(numpy_script(run), "utf-8")
    printed = subprocess.run([sys.executable, script], capture_output=True, text=True).stdout
    assert f"train_cost {run.scores['train_cost'][-1]:.6g}" in printed

    token, carries = link.pack_what_fits(experiment, None)
    assert carries == "no_weights" and not link.unpack(token).experiment.training.edits
    with pytest.warns(UserWarning, match="weights are too large"):
        run.link()
    few = loaded(mat(all_theta=FIRST[:3]))
    assert link.unpack(link.pack_what_fits(few, None)[0]).experiment == few == with_checksums(few)
    assert with_checksums(experiment) != with_checksums(loaded(mat(Theta1=FIRST, Theta2=-SECOND)))
    with pytest.raises(InputError, match="load their file again"):
        engine.train(with_checksums(experiment))


def test_a_column_is_one_theta():
    assert read_weights(mat(theta=[[1], [2], [3]]))[0].tolist() == [[1, 2, 3]]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "from a .mat file"),
        (b"1,2\n3,4\n", "from a .mat file"),
        (b"# Created by Octave 9", "-v7"),
        (mat(Theta1=FIRST, Theta2=SECOND)[:-9], "damaged"),
        (mat(X=FIRST, y=FIRST[:, 0]), "but has X, y"),
        (mat(Theta1=FIRST, Theta3=SECOND), "but has Theta1, Theta3"),
        (mat(Theta1=FIRST, Theta2="text"), "needs matrices"),
        (mat(Theta1=np.zeros((2, 2, 2))), "needs matrices"),
        (mat(theta=FIRST[:3], all_theta=FIRST[:3]), "or one theta"),
        (mat(Theta1=FIRST[:3] * 1j), "complex"),
        (mat(Theta1=FIRST.T, Theta2=SECOND.T), r"Theta2 \(31 × 3\) needs 6 columns"),
        (mat(Theta1=FIRST[:, 1:], Theta2=SECOND), "30 × 4, 3 × 31, but this data needs 30 × 5"),
        (mat(theta=[[1, np.nan]]), r"theta\(1, 2\) is nan"),
        (mat(theta=[[1], [-1e300]]), r"theta\(2, 1\) is -1e\+300"),
        (mat(Theta1=np.zeros((129, 5)), Theta2=np.zeros((3, 130))), "too many units"),
        (mat(**{f"Theta{n}": np.ones((1, 2)) for n in range(1, 9)}), "too many layers"),
        (mat(Theta1=sparse.csc_array((10**6, 10**4))), "too many weights"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(content, said):
    with pytest.raises(InputError, match=said):
        loaded(content)


@given(some.integers(0, 2000), some.integers(0, 255))
def test_a_spoilt_byte_gives_weights_or_a_refusal(at, byte):
    content = bytearray(mat(compress=False, Theta1=FIRST, Theta2=SECOND))
    content[at] = byte
    try:
        assert loaded(bytes(content)).model.hidden == (30,)
    except InputError as error:
        assert error.code


@pytest.mark.parametrize("edit", [(0, 1, 1, "all", [[1, 2]]), (0, 1, 1, 0, [[1]])])
def test_a_matrix_that_does_not_fit_its_place_is_refused(edit):
    with pytest.raises(InputError, match="a part of this network"):
        engine.train(PLAIN.changed(training={"edits": [edit]}))
