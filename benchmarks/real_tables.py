"""How often the verdict and the remedies hold on real tables.

The diagnosis sees a sample of a table. The truth comes from all the other rows: each model is
trained as the playground would train it, and scored on them. No threshold of the verdict is used.
Seeds below 200,000 were used to tune the rule, and the default seeds were not.

    python -m benchmarks.real_tables [--samples 3] [TABLE ...]
"""

import argparse
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from engine import Dataset, Experiment, diagnose
from engine.advice.judge.cross_validation import plan_cross_validation
from engine.advice.verdict.diagnosis import Diagnosis
from engine.advice.verdict.ranking import Attempt, best_attempt, recommended, try_remedies
from engine.arrays import Array
from engine.data.splits import split_rows, stratified_order
from engine.training.stack import Fit, fit_many
from ui.core import maths_threads

from .tables import TARGETS, load

FIRST_UNSEEN_SEED = 200_000
SAMPLE_ROWS = 600  # or half of a small table
STARTS: list[dict[str, Any]] = [
    {"hidden": [8, 8], "l2": 0.03},
    {"hidden": [8], "l2": 3},
    {"hidden": [], "l2": 0.1},
    {"hidden": [], "l2": 300},
]
Case = tuple[Diagnosis, list[Attempt], dict[Experiment, Array], Experiment]


def sample_and_rest(table: Dataset, seed: int) -> list[Dataset]:
    order = stratified_order(table, np.arange(len(table)), np.random.default_rng(seed))
    parts = np.split(order, [min(SAMPLE_ROWS, len(table) // 2)])
    return [Dataset(table.X[rows], table.y[rows], table.task, allow_missing=True) for rows in parts]


def true_losses(experiment: Experiment, sample: Dataset, rest: Dataset, measure: str) -> Array:
    """One for each of the other rows. Their mean is the measure."""
    (model,) = fit_many([Fit(experiment, sample, split_rows(sample, experiment.split).train)])
    predicted = model.predict(rest.X)
    if measure == "cost":
        return (predicted - rest.y) ** 2 / 2
    weights = rest.class_counts.mean() / rest.class_counts[rest.class_index]
    return (predicted != rest.y) * (weights if measure == "balanced_error" else 1.0)


def measure_cases(name: str, seed: int) -> Iterator[Case]:
    """The advice for each starting model, and the true losses of every model tried so far."""
    sample, rest = sample_and_rest(load(name), seed)
    losses: dict[Experiment, Array] = {}
    for model in STARTS:
        start = Experiment(
            data={"name": "own"},
            split={"test": 0, "seed": seed},
            model=model,
            training={"seed": seed},
        )
        diagnosis = diagnose(start, sample)
        attempts = try_remedies(plan_cross_validation(start, sample), diagnosis)
        for tried in {start, *(a.experiment for a in attempts if a.experiment)} - set(losses):
            losses[tried] = true_losses(tried, sample, rest, diagnosis.measure)
        yield diagnosis, attempts, losses, start


def cuts(after: Array, before: Array) -> bool:
    """By a quarter, and by more than twice the standard error of the change."""
    gain = before - after
    return bool(gain.mean() > max(before.mean() / 4, 2 * gain.std() / np.sqrt(len(gain))))


def judged(case: Case) -> Iterator[dict[str, Any]]:
    diagnosis, attempts, losses, start = case
    before = losses[start]

    def helps(attempt: Attempt | None) -> bool:
        return bool(
            attempt and attempt.experiment and losses[attempt.experiment].mean() < before.mean()
        )

    if diagnosis.verdict == "good_fit":
        right = not any(cuts(other, before) for other in losses.values())
        yield {"claim": "good fit: no model tried cuts the error", "right": right}
    best, named = best_attempt(attempts), recommended(diagnosis, attempts)
    if any(cuts(losses[a.experiment], before) for a in attempts if a.experiment):
        yield {"claim": "a remedy cuts it: one that helps is named", "right": helps(named)}
        yield {"claim": "  and as a clear gain", "right": helps(best)}
    for attempt in attempts:
        if attempt.finding == "helps":
            yield {"claim": "'helps': it does", "right": helps(attempt)}
    if named and not best:
        yield {"claim": "best bet: it helps", "right": helps(named)}


def report(cases: list[Case]) -> str:
    rows = pd.DataFrame(row for case in cases for row in judged(case))
    table = rows.groupby("claim", sort=False).right.agg(right="sum", of="size", share="mean")
    verdicts = pd.Series([diagnosis.verdict for diagnosis, *_ in cases]).value_counts()
    return f"{table.to_string(formatters={'share': '{:.1%}'.format})}\n\n{verdicts.to_string()}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=list(TARGETS))
    parser.add_argument("--samples", type=int, default=3, help="how many of each table")
    parser.add_argument("--seed", type=int, default=FIRST_UNSEEN_SEED, help="the first seed")
    options = parser.parse_args()
    maths_threads.limit_to_one()
    seeds = range(options.seed, options.seed + options.samples)
    print(report([c for s in seeds for name in options.tables for c in measure_cases(name, s)]))


if __name__ == "__main__":
    main()
