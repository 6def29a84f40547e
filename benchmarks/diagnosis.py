"""How often the verdict is right, and how often a "this helps" claim is true.

The truth comes from the model that the playground would train, scored on 20,000 fresh points.
Seeds below 100,000 were used to tune the rule, and the default seeds were not.

    python -m benchmarks.diagnosis [--designed 220] [--random 240] [--claims 320]
"""

import argparse
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from engine import Dataset, Experiment, train
from engine.advice.judge.cross_validation import plan_cross_validation, to_convergence
from engine.advice.verdict.diagnosis import diagnose, fresh_start
from engine.advice.verdict.ranking import try_remedies
from engine.data.named import load
from engine.data.toy import FUNCTIONS, SHAPES
from engine.training.run import Run
from engine.training.stack import Fit, fit_many
from ui.core import maths_threads

FRESH_POINTS = 20_000
FIRST_UNSEEN_SEED = 100_000
EXACT = {"optimizer": "normal_equation"}

# Data, points, noise, hidden layers, degree, λ, training. Each row aims at the verdict beside it,
# but is scored against the measured truth.
DESIGNS: list[tuple[str, int, float, list[int], int, float, dict[str, Any]]] = [
    ("moons", 300, 0.08, [8], 1, 0.1, {}),  # good fit
    ("circles", 300, 0.05, [8], 1, 0.1, {}),
    ("blobs", 400, 0.5, [], 1, 0.1, {}),  # good fit, much noise
    ("sine", 200, 0.3, [8], 1, 0.1, {}),
    ("cubic", 100, 0.3, [], 3, 0, EXACT),
    ("line", 200, 1.0, [], 1, 0, EXACT),  # good fit, much noise
    ("xor", 300, 0.04, [], 1, 0.1, {}),  # high bias
    ("spiral", 400, 0.02, [2], 1, 0.1, {}),
    ("circles", 300, 0.05, [8], 1, 100, {}),
    ("cubic", 100, 0.3, [], 1, 0, EXACT),
    ("bumps", 300, 0.2, [], 1, 0, EXACT),
    ("sine", 150, 0.2, [8], 1, 300, {}),
    ("moons", 80, 0.3, [16, 16], 1, 0, {}),  # high variance
    ("spiral", 80, 0.04, [16, 16], 1, 0, {}),
    ("sine", 25, 0.4, [], 12, 0, EXACT),
    ("bumps", 60, 0.5, [16, 16], 1, 0, {}),
    ("spiral", 80, 0.02, [3], 1, 0, {}),  # both
    ("bumps", 40, 0.1, [], 2, 0, EXACT),
    ("spiral", 400, 0.02, [16, 16], 1, 0.03, {"epochs": 10}),  # not converged
    ("bumps", 300, 0.2, [12], 1, 0.1, {"optimizer": "gd", "learning_rate": 0.001}),
    ("cubic", 100, 0.3, [], 3, 0, {"optimizer": "gd", "learning_rate": 3}),  # diverged
    ("xor", 200, 0.1, [], 2, 100, {"optimizer": "gd", "learning_rate": 10}),
]


def experiment_of(design: tuple[Any, ...], seed: int, activation: str = "tanh") -> Experiment:
    name, size, noise, hidden, degree, l2, training = design
    return Experiment(
        data={"name": name, "size": size, "noise": noise, "seed": seed},
        split={"seed": seed},
        features={"degree": degree},
        model={"hidden": hidden, "l2": l2, "activation": activation},
        training={**training, "seed": seed},
    )


def designed_case(seed: int) -> Experiment:
    return experiment_of(DESIGNS[seed % len(DESIGNS)], seed)


def random_case(seed: int) -> Experiment:
    rng = np.random.default_rng(seed)

    def pick(*options: Any) -> Any:
        return options[rng.integers(len(options))]

    name = pick(*(SHAPES if seed % 2 else FUNCTIONS))
    hidden = pick([], [], [], [2], [4], [8], [16], [8, 8], [16, 16])
    design = (
        name,
        pick(50, 100, 200, 300, 500),
        pick(0, 0.05, 0.1, 0.2, 0.3) if name in SHAPES else pick(0.1, 0.2, 0.3, 0.5, 1),
        hidden,
        1 if hidden else pick(1, 1, 2, 3, 5, 8),
        pick(0, 0.01, 0.1, 1, 10),
        {"epochs": pick(20, 500, 500, 500), "learning_rate": pick(0.003, 0.03, 0.03, 0.1)},
    )
    return experiment_of(design, seed, pick("tanh", "tanh", "relu", "sigmoid"))


def fresh_sample(experiment: Experiment) -> Dataset:
    toy = load(experiment.data).toy
    assert toy is not None
    return toy.draw(FRESH_POINTS, np.random.default_rng([experiment.data.seed, 99]))


def true_verdict(run: Run, fresh: Dataset) -> str:
    """Fixed thresholds, near the rule's own. Every quantity is measured without its folds."""
    if run.status == "diverged":
        return "diverged"
    data, rows = run.dataset, run.split.train
    assert data.toy is not None
    floor = data.toy.noise_floor()
    T = 0.05 if data.is_classification else 0.05 * fresh.y.var() + 0.1 * floor
    train_error = run.score(data.X[rows], data.y[rows])[1]
    bias, variance = train_error - floor > T, run.score(fresh.X, fresh.y)[1] - train_error > 2 * T
    if bias:
        further = Fit(to_convergence(run.experiment, data, 300), data, rows, run.theta)
        better = fit_many([further, Fit(fresh_start(run.experiment), data, rows)])
        if train_error - min(model.score(data.X[rows], data.y[rows])[1] for model in better) > T:
            return "not_converged"
    return ["good_fit", "high_bias", "high_variance", "both"][bias + 2 * variance]


def verdict_rows(kind: str, experiment: Experiment) -> Iterator[dict[str, Any]]:
    run = train(experiment)
    truth, data = true_verdict(run, fresh_sample(experiment)), run.dataset
    for floor, dataset in (("known", data), ("unknown", Dataset(data.X, data.y, data.task))):
        verdict = diagnose(experiment, dataset).verdict
        yield {"cases": kind, "floor": floor, "task": data.task, "truth": truth, "said": verdict}


def claim_rows(experiment: Experiment) -> Iterator[dict[str, Any]]:
    """A claim is true if pressing Apply and retraining lowers the error on fresh points."""
    fresh = fresh_sample(experiment)
    before = train(experiment).score(fresh.X, fresh.y)[1]
    for attempt in try_remedies(plan_cross_validation(experiment), diagnose(experiment)):
        if attempt.finding == "helps" and attempt.experiment:
            after = train(attempt.experiment).score(fresh.X, fresh.y)[1]
            yield {"task": fresh.task, "remedy": attempt.remedy, "true": after < before}


def accuracy(rows: pd.DataFrame) -> pd.Series:
    answered, right = rows.said != "borderline", rows.said == rows.truth
    shares = {"answered": answered, "right of answered": right[answered], "right of all": right}
    shares["no_signal"] = rows.said == "no_signal"  # which the truth never is
    return pd.Series({"n": len(rows)} | {k: f"{v.mean():.1%}" for k, v in shares.items()})


def with_totals(rows: list[dict[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame(rows + [row | {"task": "all"} for row in rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("designed", 220), ("random", 240), ("claims", 320)):
        parser.add_argument(f"--{name}", type=int, default=default, help="how many cases")
    parser.add_argument("--seed", type=int, default=FIRST_UNSEEN_SEED, help="the first seed")
    options = parser.parse_args()
    maths_threads.limit_to_one()

    def seeds(count: int) -> range:
        return range(options.seed, options.seed + count)

    cases = [("designed", designed_case(seed)) for seed in seeds(options.designed)]
    cases += [("random", random_case(seed)) for seed in seeds(options.random)]
    if verdicts := [row for case in cases for row in verdict_rows(*case)]:
        table = with_totals(verdicts)
        print(table.groupby(["cases", "floor", "task"]).apply(accuracy).to_string(), end="\n\n")
        table = pd.DataFrame(verdicts)
        print(pd.crosstab([table.floor, table.truth], table.said).to_string(), end="\n\n")
    if claims := [row for seed in seeds(options.claims) for row in claim_rows(random_case(seed))]:
        table = with_totals(claims).groupby("task").true.agg(claims="size", true="mean")
        print(table.to_string(formatters={"true": "{:.1%}".format}))


if __name__ == "__main__":
    main()
