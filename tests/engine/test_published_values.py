"""The course's published numbers and NIST's certified coefficients."""

import json
import re

import numpy as np
import pytest
from scipy.io import loadmat

import engine
from engine.data.dataset import Split
from engine.model.activations import sigmoid, sigmoid_slope
from engine.model.propagation import hypothesis, with_bias

LAMBDAS = [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]
# The gradient of exercise 4's small network, at λ = 1 and 3.
CHECKED_AT_1 = """
    -0.0092783 0.0088991 -0.0083601 0.0076281 -0.006748 -0.0055914 0.013154 0.0197612 0.0082794
    -0.0109273 -0.0201749 -0.0104983 0.0081159 0.0201475 0.0126295 -0.0058543 -0.01911
    -0.0151569 0.0031508 0.0180923 0.314545 0.1110566 0.0974007 0.1489548 0.0383952 0.0448693
    0.1777077 0.0775739 0.0589954 0.1474589 0.0359237 0.0384306 0.1595309 0.0735088 0.0601514
    0.1438103 0.0339263 0.03154
"""
CHECKED_AT_3 = """
    -0.0092783 0.0088991 -0.0083601 0.0076281 -0.006748 -0.016768 0.039433 0.059336 0.024764
    -0.032688 -0.060174 -0.031961 0.024923 0.059772 0.038641 -0.01737 -0.057566 -0.045196
    0.0091459 0.05461 0.31454 0.11106 0.097401 0.11868 3.8193e-05 0.033693 0.20399 0.11715
    0.07548 0.1257 -0.0040759 0.016968 0.17634 0.11313 0.086163 0.13229 -0.0045296 0.0015005
"""


def linear(X, y, task, l2=0.0, degree=1, standardize=False, **training):
    experiment = engine.Experiment(
        split={"validation": 0, "test": 0},
        features={"degree": degree, "standardize": standardize},
        model={"hidden": [], "l2": l2},
        training={"optimizer": "normal_equation" if task == "regression" else "lbfgs", **training},
    )
    return engine.train(experiment, engine.Dataset(X, y, task))


def at(theta, X, y, output, l2=0.0):
    network = engine.Network([len(theta) - 1, 1], output=output)
    cost, gradients = engine.cost_and_gradient(network, [[theta]], X, y, l2=l2)
    return cost, gradients[0][0]


def table(folder, name):
    data = np.loadtxt(folder / name, delimiter=",")
    return data[:, :-1], data[:, -1]


def exercise_1(folder):
    X, y = table(folder, "ex1data1.txt")
    descent = linear(X, y, "regression", optimizer="gd", learning_rate=0.01, epochs=1500)
    yield "ex1_cost_zero", at([0, 0], X, y, "linear")[0]
    yield "ex1_cost_m1_2", at([-1, 2], X, y, "linear")[0]
    yield "ex1_gd_theta", descent.theta
    yield "ex1_predictions", descent.predict([[3.5], [7]]) * 10000
    yield "ex1_optimum", linear(X, y, "regression").theta
    X, y = table(folder, "ex1data2.txt")
    steps = {"optimizer": "gd", "learning_rate": 0.01, "epochs": 400}
    runs = {
        "gd": linear(X, y, "regression", standardize=True, **steps),
        "normal": linear(X, y, "regression"),
    }
    for name, run in runs.items():
        yield f"ex1m_{name}_theta", run.theta
        yield f"ex1m_{name}_price", run.predict([[1650, 3]])[0]


def exercise_2(folder):
    X, y = table(folder, "ex2data1.txt")
    for name, theta in (("zero", [0, 0, 0]), ("test", [-24, 0.2, 0.2])):
        names = f"ex2_cost_{name}", f"ex2_grad_{name}"
        yield from zip(names, at(theta, X, y, "sigmoid"), strict=True)
    run = linear(X, y, "classification")
    yield "ex2_opt_cost", run.history.objective.iloc[-1]
    yield "ex2_opt_theta", run.theta
    yield "ex2_prob", run.predict_proba([[45, 85]])[0, 1]
    yield "ex2_accuracy", 100 * np.mean(run.predict(X) == y)
    X, y = table(folder, "ex2data2.txt")
    run = linear(X, y, "classification", l2=1, degree=6)
    for name, theta, l2 in (("zero", np.zeros(28), 1), ("ones", np.ones(28), 10)):
        cost, gradient = at(theta, run.features(X), y, "sigmoid", l2)
        yield f"ex2r_cost_{name}", cost
        yield f"ex2r_grad_{name}", gradient[:5]
    yield "ex2r_accuracy", 100 * np.mean(run.predict(X) == y)
    yield "ex2r_opt_cost", run.history.objective.iloc[-1]


def without_data_files():
    X = np.arange(1, 16).reshape((5, 3), order="F") / 10
    cost, gradient = at([-2, -1, 1, 2], X, [1, 0, 1, 0, 1], "sigmoid", 3)
    yield "ex3_lr_cost", cost
    yield "ex3_lr_grad", gradient
    yield "ex4_sigmoid_gradient", sigmoid_slope(sigmoid(np.linspace(-1, 1, 5)))

    def sines(rows, columns):
        return np.sin(np.arange(1, rows * columns + 1)).reshape((rows, columns), order="F") / 10

    small = (
        engine.Network([3, 5, 3]),
        [sines(5, 4), sines(3, 6)],
        sines(5, 3),
        np.eye(3)[[1, 2, 0, 1, 2]],
    )
    for l2 in (0, 1, 3):
        _, gradients = engine.cost_and_gradient(*small, l2=l2)
        yield f"ex4_check_reldiff_lambda{l2}", engine.check_gradient(*small, l2=l2).relative_error
        yield f"ex4_check_grad_lambda{l2}", np.concatenate([D.ravel("F") for D in gradients])


def exercises_3_and_4(folder):
    digits, weights = loadmat(folder / "ex4data1_rebuilt.mat"), loadmat(folder / "ex4weights.mat")
    X, labels = digits["X"], digits["y"].ravel().astype(int)
    network, thetas = engine.Network([400, 25, 10]), [weights["Theta1"], weights["Theta2"]]
    Y = np.eye(10)[labels - 1]
    results = {l2: engine.cost_and_gradient(network, thetas, X, Y, l2=l2) for l2 in (0, 1, 3)}
    yield from ((f"ex4_cost_lambda{l2}", cost) for l2, (cost, _) in results.items())
    yield "ex4_cost_full_precision", [results[0][0], results[1][0]]
    yield "ex4_grad_first4", results[0][1][0][:4, 0]
    h = hypothesis(network, thetas, with_bias(X.T))
    yield "ex3_nn_accuracy", 100 * np.mean(h.argmax(axis=0) + 1 == labels)


def exercise_5(folder):
    file = loadmat(folder / "ex5data1.mat")
    parts = [(file[f"X{part}"], file[f"y{part}"].ravel()) for part in ("", "val", "test")]
    (X, y), _, test = parts
    yield from zip(("ex5_cost", "ex5_grad"), at([1, 1], X, y, "linear", 1), strict=True)
    data = engine.Dataset(
        *map(np.concatenate, zip(*parts, strict=True)),
        "regression",
        given_split=Split(*np.split(np.arange(54), [12, 33])),
    )
    line = linear(X, y, "regression").experiment
    curve = engine.learning_curve(line, data, sizes=range(1, 13))
    yield "ex5_learning_train", curve.train_cost
    yield "ex5_learning_cv", curve.validation_cost
    run = linear(X, y, "regression", l2=3, degree=8, standardize=True)
    curve = engine.validation_curve(run.experiment, data, parameter="l2", values=LAMBDAS)
    yield "ex5_poly_row1", [1, *run.features(X)[0]]
    yield "ex5_validation_converged", curve[["train_cost", "validation_cost"]][5:]
    yield "ex5_best_lambda", curve.value[curve.validation_cost.idxmin()]
    yield "ex5_test_error", run.score(*test)[0]


@pytest.mark.parametrize(
    ("name", "published", "tolerance"),
    [
        # From the texts of exercises 3 and 4.
        ("ex3_lr_cost", 2.534819, 1e-6),
        ("ex3_lr_grad", [0.146561, -0.548558, 0.724722, 1.398003], 1e-6),
        *((f"ex4_check_reldiff_lambda{l2}", 0, 1e-9) for l2 in (0, 1, 3)),
        # As exercise 4 prints them, in public logs of solutions.
        ("ex4_sigmoid_gradient", [0.196612, 0.235004, 0.25, 0.235004, 0.196612], 1e-6),
        ("ex4_check_grad_lambda1", np.array(CHECKED_AT_1.split(), float), 1e-5),
        ("ex4_check_grad_lambda3", np.array(CHECKED_AT_3.split(), float), 1e-5),
    ],
)
def test_values_of_the_course_that_need_no_data_file(name, published, tolerance):
    np.testing.assert_allclose(dict(without_data_files())[name], published, 0, tolerance)


def test_every_value_of_the_course(reference):
    folder = reference / "course"
    exercises = (exercise_1, exercise_2, exercises_3_and_4, exercise_5)
    computed = {name: value for exercise in exercises for name, value in exercise(folder)}
    computed |= dict(without_data_files())
    published = json.loads((folder / "expected.json").read_text())
    assert set(computed) == {entry["id"] for entry in published}
    for entry in published:
        np.testing.assert_allclose(
            computed[entry["id"]], entry["expected"], 0, entry["abs_tolerance"], err_msg=entry["id"]
        )


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(("name", "degree"), [("Norris", 1), ("Pontius", 2), ("Longley", 1)])
def test_ten_digits_on_nist(reference, name, degree, standardize):
    file = reference / "nist" / f"{name}.dat"
    certified = [float(b) for b in re.findall(r"^\s+B\d+\s+(\S+)", file.read_text(), re.M)]
    data = np.loadtxt(file, skiprows=60)
    run = linear(data[:, 1:], data[:, 0], "regression", degree=degree, standardize=standardize)
    weights = run.theta[1:] / run.features.scale
    intercept = run.theta[0] - weights @ run.features.mean
    np.testing.assert_allclose([intercept, *weights], certified, rtol=1e-10)
