"""How often the verdict and the remedies hold on real tables.

The diagnosis sees a sample of a table. The truth is that of `truth.py`, on all the other rows.
Seeds below 200,000 were used to tune the rule, and the default seeds were not.

    python -m benchmarks.real_tables [--samples 3] [TABLE ...]
"""

import argparse
from collections.abc import Iterator
from typing import Any

import numpy as np

from engine import Dataset, Experiment, train
from engine.data.splits import stratified_order
from ui.server import maths_threads

from .tables import TARGETS, load
from .truth import Claim, Losses, advice_for, claims, losses_on, report

FIRST_UNSEEN_SEED = 200_000
SAMPLE_ROWS = 600  # or half of a small table
STARTS: list[dict[str, Any]] = [
    {"hidden": [8, 8], "l2": 0.03},
    {"hidden": [8], "l2": 3},
    {"hidden": [], "l2": 0.1},
    {"hidden": [], "l2": 300},
]


def sample_and_rest(table: Dataset, seed: int) -> list[Dataset]:
    order = stratified_order(table, np.arange(len(table)), np.random.default_rng(seed))
    parts = np.split(order, [min(SAMPLE_ROWS, len(table) // 2)])
    return [Dataset(table.X[rows], table.y[rows], table.task, allow_missing=True) for rows in parts]


def claims_about(name: str, seed: int) -> Iterator[tuple[str, Claim]]:
    """Each starting model has for rivals all that was tried for any of them."""
    sample, rest = sample_and_rest(load(name), seed)
    own = Experiment(data={"name": "own"}, split={"test": 0, "seed": seed}, training={"seed": seed})
    diagnoses = {one: advice_for(one, sample) for one in (own.changed(model=m) for m in STARTS)}
    losses: Losses = {}
    for start, diagnosis in diagnoses.items():
        for one in {start, *(a.experiment for a in diagnosis.attempts if a.experiment)} - set(
            losses
        ):
            losses[one] = losses_on(train(one, sample), rest, diagnosis.measure)
    for start, diagnosis in diagnoses.items():
        for claim in claims(start, diagnosis, losses, list(losses.values())):
            yield sample.task, claim


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=list(TARGETS))
    parser.add_argument("--samples", type=int, default=3, help="how many of each table")
    parser.add_argument("--seed", type=int, default=FIRST_UNSEEN_SEED, help="the first seed")
    options = parser.parse_args()
    maths_threads.limit_to_one()
    seeds = range(options.seed, options.seed + options.samples)
    print(report([c for s in seeds for name in options.tables for c in claims_about(name, s)]))


if __name__ == "__main__":
    main()
