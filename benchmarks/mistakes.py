"""How often the page "Mistakes" flags what is not there, and finds what is.

The truth is planted, so no rule is scored against itself. `python -m benchmarks.mistakes [tables]`
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from engine import Dataset, Experiment, train
from engine.arrays import Array
from engine.mistakes.groups import group_errors
from engine.mistakes.held_out import HeldOutAnswers
from engine.mistakes.reliance import reliance
from engine.mistakes.residuals import residual_ranges

Random = np.random.Generator
LINEAR = Experiment(
    model={"hidden": [], "l2": 0},
    training={"optimizer": "lbfgs", "epochs": 30},
    split={"validation": 0.3},
)


def table(rng: Random, m: int, y: Callable[[Array], Array], task: str) -> Dataset:
    """Six numbers, one of them lopsided and with gaps, and a text column of four categories."""
    numbers = rng.normal(size=(m, 6))
    numbers[:, 5] = np.where(rng.random(m) < 0.1, np.nan, np.exp(numbers[:, 5]))
    X = np.hstack([numbers, np.eye(4)[rng.choice(4, m, p=[0.2, 0.5, 0.25, 0.05])]])
    return Dataset(
        X,
        y(X),
        "regression" if task == "regression" else "classification",
        feature_names=[*"abcdef", *(f"town={town}" for town in "WXYZ")],
        from_columns=[*"abcdef", *["town"] * 4],
        allow_missing=True,
    )


def flagged_groups(rng: Random, m: int, task: str, times: float) -> set[tuple[str, object]]:
    """The errors are drawn blind, but are `times` as large in town W, a fifth of the rows."""
    data = table(rng, m, lambda X: X[:, 0] if task == "regression" else X[:, 0] > 0, task)
    size = np.where(data.X[:, 6] == 1, times, 1)
    if task == "regression":
        predicted = data.y  # and the noise has heavy tails
        actual = predicted + size * rng.standard_t(3, m)
    else:
        actual = data.class_index
        predicted = np.where(rng.random(m) < 0.1 * size, 1 - actual, actual)
    errors = np.abs(actual - predicted).astype(float)
    found = group_errors(
        data, HeldOutAnswers("validation", np.arange(m), actual, predicted, errors)
    )
    return {(by.name, each.label) for by in found.flagged for each in by.groups if each.is_flagged}


def leans(rng: Random, m: int, bend: float, is_lopsided: bool = False) -> bool:
    """The predictions are the true mean, but for a missing term of `bend` × x²."""
    x = rng.normal(size=m)
    noise = rng.exponential(size=m) - 1 if is_lopsided else rng.normal(size=m)
    actual = x + bend * (x**2 - 1) + noise
    answers = HeldOutAnswers("validation", np.arange(m), actual, x, np.abs(actual - x))
    return any(each.is_flagged for each in residual_ranges(answers))


def relied_on(rng: Random, m: int, task: str) -> set[str]:
    """A trained linear model, where only `a` and the town bear on the target."""

    def y(X: Array) -> Array:
        z = 2 * X[:, 0] + 2 * X[:, 7] - 1 + rng.logistic(size=len(X))
        return z if task == "regression" else z > (4 if task == "skewed" else 0)

    run = train(LINEAR, table(rng, round(m / 0.3), y, task))
    return {each.name for each in reliance(run).inputs if each.is_flagged}


def main(tables: int) -> None:
    def repeated(trial: Callable[[Random], Any], times: int = tables) -> list[Any]:
        return [trial(np.random.default_rng(seed)) for seed in range(times)]

    def report(name: str, m: int, alarms: list[bool], finds: list[bool]) -> None:
        print(f"{name:28}{m:6}{np.mean(alarms):14.1%}{np.mean(finds):8.1%}", flush=True)

    print(f"{'':28}{'rows':>6}{'false alarms':>14}{'found':>8}")
    for m in (60, 300, 1000):
        for task, times in (("classes", 3), ("regression", 2)):
            even, planted = (
                repeated(partial(flagged_groups, m=m, task=task, times=k)) for k in (1, times)
            )
            finds = [("town", "W") in flags for flags in planted]
            report(f"groups, {task}", m, list(map(bool, even)), finds)
        for is_lopsided in (False, True):
            straight, bent = (
                repeated(partial(leans, m=m, bend=bend, is_lopsided=is_lopsided))
                for bend in (0, 0.4)
            )
            report(f"residuals, {'lopsided' if is_lopsided else 'normal'} noise", m, straight, bent)
        for task in ("classes", "skewed", "regression"):
            named = repeated(partial(relied_on, m=m, task=task), tables // 5)
            alarms = [bool(names - {"a", "town"}) for names in named]
            report(f"reliance, {task}", m, alarms, ["a" in names for names in named])


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500)
