"""`tune` on real tables, beside a cross-validated linear model and a grid search of networks.

Both sides get the same inputs, choose their settings on the rows outside the test set by the same
measure, are fitted to the training rows, and are scored on the test rows by scikit-learn's metrics.
Times are processor time on one core.

    python -m benchmarks.tuning [--grid [SECONDS]] [--seeds 0 1 2 3 4] [TABLE ...]
"""

import argparse
import signal
import sys
import time
import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import engine
from engine.arrays import Array
from engine.data.splits import split_rows
from engine.measures import measure_for

from .tables import TARGETS, load

PENALTIES = np.logspace(-2, 3, 11)
NETWORKS = {"model__hidden_layer_sizes": [(8,), (32,), (100,)], "model__alpha": [1e-4, 0.01, 1, 10]}
LOSSES = {
    "error": metrics.zero_one_loss,
    "balanced_error": lambda y, predicted: 1 - metrics.balanced_accuracy_score(y, predicted),
    "cost": metrics.mean_squared_error,
}


def search(model: Any, grid: Any, data: engine.Dataset, rows: Array, measure: str) -> GridSearchCV:
    steps = [("fill", SimpleImputer()), ("scale", StandardScaler()), ("model", model)]
    folds = (StratifiedKFold if data.is_classification else KFold)(5, shuffle=True, random_state=0)
    scoring = metrics.make_scorer(LOSSES[measure], greater_is_better=False)
    found = GridSearchCV(Pipeline(steps), grid, scoring=scoring, cv=folds, refit=False)
    return found.fit(data.X[rows], data.y[rows])


def linear_model(data: engine.Dataset, rows: Array, measure: str) -> Pipeline:
    """Judged by balanced error, it has balanced class weights."""
    if data.is_classification:
        weights = "balanced" if measure == "balanced_error" else None
        model = LogisticRegression(class_weight=weights, max_iter=1000)
        found = search(model, {"model__C": 1 / PENALTIES}, data, rows, measure)
    else:
        found = search(Ridge(), {"model__alpha": PENALTIES}, data, rows, measure)
    return clone(found.estimator).set_params(**found.best_params_)


def compare(data: engine.Dataset, measure: str, seed: int) -> dict[str, float]:
    experiment = engine.Experiment(
        data={"name": "own"},
        split={"seed": seed},
        scoring={"measure": "auto" if measure == "cost" else measure},
    )
    began = time.process_time()
    run = engine.train(engine.tune(experiment, data).experiment, data)
    seconds = time.process_time() - began

    train, validation, test = run.split
    both = np.concatenate([train, validation])
    linear = linear_model(data, both, measure)
    models = {
        "tune": run,
        "linear": clone(linear).fit(data.X[train], data.y[train]),
        "refitted": clone(linear).fit(data.X[both], data.y[both]),  # a third more rows than ours
    }
    loss = LOSSES[measure]
    errors = {name: loss(data.y[test], one.predict(data.X[test])) for name, one in models.items()}
    return {**errors, "seconds": seconds}


def grid_time(data: engine.Dataset, measure: str, limit: float) -> str:
    """Every setting but the two that are searched is scikit-learn's default."""
    rows = np.concatenate(split_rows(data, engine.Experiment().split)[:2])
    model = (MLPClassifier if data.is_classification else MLPRegressor)(random_state=0)
    began = time.process_time()
    signal.signal(signal.SIGPROF, lambda *_: sys.exit())  # scikit-learn catches the other errors
    signal.setitimer(signal.ITIMER_PROF, limit)
    try:
        search(model, NETWORKS, data, rows, measure)
    except SystemExit:
        return f"over {limit:g} s"
    signal.setitimer(signal.ITIMER_PROF, 0)
    return f"{time.process_time() - began:.1f} s"


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("tables", nargs="*", default=list(TARGETS))
    parser.add_argument("--seeds", nargs="+", type=int, default=range(5))
    timing = "time the grid search instead, for at most this many seconds a table"
    parser.add_argument("--grid", nargs="?", type=float, const=3600, help=timing)
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # of rare classes, and of networks that stop at 200 epochs
    results = []
    for name in options.tables:
        data = load(name)
        usual = measure_for(engine.Experiment(), data).measure
        if options.grid:
            print(f"{name}: {grid_time(data, usual, options.grid)}", flush=True)
            continue
        for measure in [usual, "error"] if usual == "balanced_error" else [usual]:
            splits = pd.DataFrame(compare(data, measure, seed) for seed in options.seeds)
            mean = splits.mean()
            ratios = {"ratio": mean.tune / mean.linear, "to_refitted": mean.tune / mean.refitted}
            results.append({"default": measure == usual, "measure": measure, **ratios})
            figures = {**mean, "slowest": splits.seconds.max(), **ratios}
            print(
                name, measure, *(f"{k} {v:.4g}" for k, v in figures.items()), sep=", ", flush=True
            )
    if results:
        table = pd.DataFrame(results)
        for title, rows in (
            ("By the default measure", table.default),
            ("By plain error", table.measure != "balanced_error"),
        ):
            print(title, table[rows][["ratio", "to_refitted"]].agg(["mean", "max"]), sep="\n")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
