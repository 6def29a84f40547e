"""A validation curve beside scikit-learn's: 10 values of λ × 5 folds of a 2-8-8-1 network.

Both get the same 300 points, folds and scaling, and 500 epochs of full-batch Adam. Ours uses
one core. Times are by the clock, so run it on an idle machine.

    python -m benchmarks.sweep_speed
"""

import os
import time
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import validation_curve as sklearn_validation_curve
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from engine import Experiment
from engine.advice.curves.sweeps import validation_curve
from engine.advice.judge.cross_validation import plan_cross_validation
from engine.arrays import Array
from engine.training.optimizers import BETA_2

PENALTIES = [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]
EPOCHS = 500
ROUNDS = 3
EXPERIMENT = Experiment(
    data={"name": "moons", "size": 300, "noise": 0.15},
    split={"validation": 0, "test": 0},
    model={"hidden": [8, 8]},
    training={"epochs": EPOCHS},
)


def ours() -> Array:
    table = validation_curve(EXPERIMENT, parameter="l2", values=PENALTIES, folds=5)
    return table.groupby("value").validation_error.mean().to_numpy()


def theirs(shuffle: bool = True, n_jobs: int | None = None) -> Array:
    cv = plan_cross_validation(EXPERIMENT)
    network = MLPClassifier(
        (8, 8),
        activation="tanh",
        batch_size=cv.train_size,
        learning_rate_init=EXPERIMENT.training.learning_rate,
        beta_2=BETA_2,
        max_iter=EPOCHS,
        n_iter_no_change=EPOCHS,  # by default it stops early
        shuffle=shuffle,
        random_state=0,
    )
    _, accuracy = sklearn_validation_curve(
        make_pipeline(StandardScaler(), network),
        cv.dataset.X,
        cv.dataset.y,
        param_name="mlpclassifier__alpha",
        param_range=PENALTIES,
        cv=cv.folds,
        n_jobs=n_jobs,
    )
    return 1 - accuracy.mean(axis=1)


def main() -> None:
    threadpool_limits(1)
    warnings.simplefilter("ignore", ConvergenceWarning)
    os.environ["PYTHONWARNINGS"] = "ignore"  # for scikit-learn's workers
    sweeps: dict[str, Callable[[], Array]] = {
        "Theta Lab": ours,
        "scikit-learn": theirs,
        "  shuffle=False": partial(theirs, shuffle=False),
        "  n_jobs=2": partial(theirs, n_jobs=2),
    }
    seconds, errors = dict.fromkeys(sweeps, np.inf), {}
    for _ in range(ROUNDS):
        for name, sweep in sweeps.items():
            start = time.perf_counter()
            errors[name] = sweep()
            seconds[name] = min(seconds[name], time.perf_counter() - start)
    for name, error in errors.items():
        ratio = seconds[name] / seconds["Theta Lab"]
        print(
            f"{name:16} {seconds[name]:6.2f} s ({ratio:4.1f}×), best of {ROUNDS}. Cross-validation "
            f"error: {error.min():.1%} at the best λ, {error.mean():.1%} over all"
        )


if __name__ == "__main__":
    main()
