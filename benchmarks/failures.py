"""How often a failing run is explained, and how often the cure that is offered works.

    python -m benchmarks.failures [--count 200] [--seed 1000] [--verbose]

Settings are drawn at random. The judge shares nothing with the app's rules: it scores predictions
with scikit-learn, against scikit-learn's own model with the same features and layers. Skill is
the share of guessing's error that a model removes, so 1 is perfect and 0 is guessing.

- Failing: the reference's held-out skill is at least 0.3, and the run's is 0.25 or more below it,
  while its training skill is 0.25 below too or its held-out skill is negative. Or it diverged.
- Healthy: not diverged, and within 0.15 of the reference's held-out skill, or else within 0.15 of
  its training skill and 0.25 of its held-out skill. Cures are retrained by `engine.train`.

Held-out rows are the cross-validation and test rows together. The app never sees the test rows.
"""

import argparse
import time
import warnings
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import mean_squared_error, zero_one_loss
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import engine
from engine.advice.judge.cross_validation import plan_cross_validation
from engine.advice.runs.explanation import explain
from engine.advice.runs.overfitting import find_overfitting, may_overfit
from engine.advice.runs.symptoms import symptom_of
from engine.arrays import Array
from engine.data.dataset import Dataset
from engine.data.named import load
from engine.data.splits import split_rows
from engine.experiment import DataSettings, SplitSettings
from engine.training.run import Run
from ui.server import maths_threads

NOISE = {"spiral": 0.02, "circles": 0.05, "xor": 0.04, "moons": 0.08, "blobs": 0.1}
NOISE |= dict.fromkeys(["line", "cubic", "sine", "plane", "bumps"], 0.25)
NOISE |= dict.fromkeys(["iris", "wine", "breast_cancer", "diabetes"], 0)


def draw(rng: np.random.Generator, seed: int) -> tuple[engine.Experiment, float]:
    """Settings from the app's menus, and a factor for a regression's target."""

    def pick(*options: Any) -> Any:
        return options[rng.integers(len(options))]

    name = pick(*NOISE)
    experiment = engine.Experiment(
        data={"name": name, "size": 200, "noise": NOISE[name], "seed": seed},
        split={"seed": seed},
        features={"degree": pick(1, 1, 3) if NOISE[name] else 1, "standardize": pick(1, 1, 0)},
        model={
            "hidden": pick((), (), (6,), (8, 8), (8, 8)),
            "activation": pick("tanh", "tanh", "relu", "sigmoid"),
            "init": pick(*["he"] * 5, "xavier", "small", "zeros"),
            "l2": pick(0, 0, 0.01, 0.1, 0.1, 1, 10, 100, 3000),
            "l1": pick(*[0] * 7, 1, 100),
        },
        training={
            "optimizer": pick("gd", "gd", "momentum", "adam", "adam", "lbfgs"),
            "learning_rate": pick(0.0001, 0.001, 0.01, 0.03, 0.1, 0.3, 1, 3, 10),
            "epochs": pick(100, 300),
            "batch_size": pick(*[None] * 5, 100, 32),
            "seed": rng.integers(1000).item(),
        },
    )
    return experiment, pick(1, 1, 1, 1e-9, 1e5, 1e15)


def data_of(settings: DataSettings, factor: float) -> Dataset:
    data = load(settings)
    return data if data.is_classification else Dataset(data.X, factor * data.y, task="regression")


def skills(predict: Callable[[Array], Array], data: Dataset, seed: int) -> Array:
    """On the training rows, and on the held-out ones."""
    train, *held_out = split_rows(data, SplitSettings(seed=seed))
    guess = DummyClassifier() if data.is_classification else DummyRegressor()
    guess.fit(data.X[train], data.y[train])
    error = zero_one_loss if data.is_classification else mean_squared_error
    parts = [(data.X[rows], data.y[rows]) for rows in (train, np.concatenate(held_out))]
    return np.array([1 - error(y, predict(X)) / error(y, guess.predict(X)) for X, y in parts])


@cache
def reference(settings: DataSettings, degree: int, hidden: tuple[int, ...]) -> Array:
    """The skills of scikit-learn's model, with the better of two penalties."""
    data = load(settings)
    rows = split_rows(data, SplitSettings(seed=settings.seed)).train
    X, y = data.X[rows], data.y[rows]

    def with_penalty(l2: float) -> Array:
        if hidden:
            kind = MLPClassifier if data.is_classification else MLPRegressor
            model = kind(activation="tanh", solver="lbfgs", max_iter=300, random_state=0)
            model.set_params(hidden_layer_sizes=hidden, alpha=l2)
        else:
            model = LogisticRegression(C=1 / l2) if data.is_classification else Ridge(l2)
        terms = PolynomialFeatures(degree, include_bias=False)
        pipeline = make_pipeline(terms, StandardScaler(), model)
        if data.is_classification:
            return skills(pipeline.fit(X, y).predict, data, settings.seed)
        pipeline.fit(X, (y - y.mean()) / y.std())
        return skills(lambda X: pipeline.predict(X) * y.std() + y.mean(), data, settings.seed)

    return max(map(with_penalty, (0.1, 3)), key=lambda skill: skill[1])


def judge(run: Run, best: Array) -> str:
    if run.status == "diverged":
        return "failing"
    skill = skills(run.predict, run.dataset, run.experiment.split.seed)
    train, held_out = best - skill
    if held_out >= 0.25 and (train >= 0.25 or skill[1] < 0):
        return "failing"
    return "healthy" if held_out <= 0.15 or (train <= 0.15 and held_out < 0.25) else "middling"


def notice(run: Run, experiment: engine.Experiment) -> tuple[str, engine.Experiment | None] | None:
    """What the playground would say at the run's end, and the cure that it would offer."""
    if symptom_of(run, experiment.training.epochs):
        found = explain(experiment, run.dataset)
        return found.code, found.cure
    is_suspect = may_overfit(run, experiment.training.epochs)
    if is_suspect and (over := find_overfitting(plan_cross_validation(experiment, run.dataset))):
        return "overfits", over.cure.experiment if over.cure else None
    return None


def measure(count: int, seed: int, verbose: bool = False) -> tuple[Counter[str], list[float]]:
    rng, tally, seconds = np.random.default_rng(seed), Counter[str](), []
    while tally["failing"] < count:
        experiment, factor = draw(rng, seed)
        best = reference(experiment.data, experiment.features.degree, experiment.model.hidden)
        if best[1] < 0.3:
            continue
        data = data_of(experiment.data, factor)
        run = engine.train(experiment, data)
        verdict, began = judge(run, best), time.process_time()
        said = notice(run, experiment)
        outcome, cure = said or ("unnoticed", None)
        tally[verdict] += 1
        if said:
            seconds.append(time.process_time() - began)
            tally[f"{verdict} and {'overfits' if outcome == 'overfits' else 'with a symptom'}"] += 1
        if verdict != "failing":
            continue
        if cure:
            outcome = f"cure ends {judge(engine.train(cure, data), best)}"
            tally["cures"] += 1
        tally[outcome] += 1
        if verbose and outcome != "cure ends healthy":
            print(
                outcome,
                said and said[0],
                best,
                factor,
                experiment.model_dump(exclude_defaults=True),
            )
    return tally, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200, help="failing settings to find")
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--verbose", action="store_true", help="list each miss")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")  # the reference's iteration limit
    maths_threads.limit_to_one()
    tally, seconds = measure(arguments.count, arguments.seed, arguments.verbose)
    for name, part, whole in (
        ("Failing runs given a cause and a cure", "cures", "failing"),
        ("Cures that end healthy", "cure ends healthy", "cures"),
        ("Healthy runs given a symptom", "healthy and with a symptom", "healthy"),
        ("Healthy runs said to overfit", "healthy and overfits", "healthy"),
    ):
        print(f"{name}: {tally[part]} of {tally[whole]} ({tally[part] / tally[whole]:.1%})")
    print(f"Seconds to explain: median {np.median(seconds):.2f}, longest {max(seconds):.2f}")
    print(dict(sorted(tally.items())))


if __name__ == "__main__":
    main()
