"""Whether the default split finds rows that depend on each other, and its test score then holds.

    python -m benchmarks.dependent_rows [FILE:TARGET:ID ...]

A third of a table's groups are put aside before it is read, and stand for new data. Real tables
come from ../shared/reference/ and from the command line.
"""

import sys
import warnings
from functools import partial

import numpy as np
import pandas as pd
from numpy.random import Generator, default_rng
from scipy import stats

from engine import Experiment, read_table, train
from engine.data.splits import split_rows

from . import dependent_tables as made_up
from .tables import FOLDER

SEEDS, SCORED_SEEDS = range(2_000, 2_100), range(2_000, 2_030)
GROUPED = ("patients", "numbered", "customers", "panel")
REAL = ("patients.csv:diagnosis:patient_id", "ChickWeight.csv:weight:Chick")
SERIES = ("prices.csv", "AirPassengers.csv", "daily-min-temperatures.csv")
FLEXIBLE = Experiment(
    model={"hidden": [16], "l2": 0.1}, training={"optimizer": "lbfgs", "epochs": 150}
)


def detections() -> None:
    for name, (make, column) in made_up.TABLES.items():
        right = np.zeros(2, int)
        for rng in map(default_rng, SEEDS):
            frame = make(rng)
            orders = frame, frame.sample(frac=1, random_state=rng)
            right += [read_table(each).to_dataset("y").split_by == column for each in orders]
        print(f"{name:20} by {column}: {right[0]} in order, {right[1]} shuffled, of {len(SEEDS)}")


def scores(name: str, make: made_up.Maker, target: str, column: str) -> None:
    for way, choice in (("default", {}), ("random", {"split_by": None})):
        trials = [
            _trial(make(rng), target, column, rng, choice) for rng in map(default_rng, SCORED_SEEDS)
        ]
        test, new, is_within = np.mean(trials, axis=0)
        print(f"{name:20} {way:8} test {test:.3g}, new groups {new:.3g}, within {is_within:.0%}")


def _trial(
    frame: pd.DataFrame, target: str, column: str, rng: Generator, choice: dict[str, None]
) -> tuple[float, float, bool]:
    """The error or mean miss on test rows and on new groups, and whether they agree at 95%."""
    ids = frame[column].unique()
    is_new = frame[column].isin(rng.permutation(ids)[: len(ids) // 3])
    known, new = frame[~is_new], frame[is_new]
    data = read_table(known).to_dataset(target, **choice)  # type: ignore[arg-type]
    run = train(FLEXIBLE.changed(split={"seed": int(rng.integers(2**31))}), data)
    means, variances, counts = [], [], []
    for rows in (known.iloc[run.split.test], new):
        predicted, actual = run.predict(rows), rows[target]
        losses = actual != predicted if data.is_classification else (actual - predicted).abs()
        sums = (losses - losses.mean()).groupby(rows[column]).sum()  # groups are what is sampled
        means.append(float(losses.mean()))
        variances.append((sums**2).sum() / len(rows) ** 2 * len(sums) / max(1, len(sums) - 1))
        counts.append(len(sums))
    margin = stats.t.ppf(0.975, max(1, min(counts) - 1)) * np.sqrt(sum(variances))
    return means[0], means[1], bool(abs(means[0] - means[1]) <= margin)


def is_scored_later(frame: pd.DataFrame, rng: Generator) -> bool:
    frame = frame.sample(frac=1, random_state=rng)
    parts = split_rows(read_table(frame).to_dataset(-1), FLEXIBLE.split)
    first, second, third = (frame.iloc[rows, 0] for rows in parts)
    return bool(first.max() < second.min() and second.max() < third.min())


def _same(frame: pd.DataFrame, _: Generator) -> pd.DataFrame:
    return frame


def main() -> None:
    warnings.filterwarnings("ignore", ".*a category that training never saw")  # the new groups
    detections()
    for name in GROUPED:
        make, column = made_up.TABLES[name]
        scores(name, make, "y", str(column))
    for given in [f"{FOLDER}/{each}" for each in REAL if FOLDER.is_dir()] + sys.argv[1:]:
        path, target, column = given.rsplit(":", 2)
        scores(path.rpartition("/")[2], partial(_same, pd.read_csv(path)), target, column)
    series: dict[str, made_up.Maker] = {"walk": made_up.walk}
    for name in SERIES if FOLDER.is_dir() else ():
        series[name] = partial(_same, pd.read_csv(FOLDER / name))
    for name, make in series.items():
        later = sum(is_scored_later(make(rng), rng) for rng in map(default_rng, SCORED_SEEDS))
        print(f"{name:28} shuffled, scored only on later rows: {later} of {len(SCORED_SEEDS)}")


if __name__ == "__main__":
    main()
