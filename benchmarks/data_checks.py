"""How often `check_data` alarms on sound data, and how often it finds a planted fault.

    python -m benchmarks.data_checks [folder]

Real tables come from ../shared/reference/, and are skipped without it. Each is checked whole and
as random samples of its rows, under many splits. With a folder, it lists instead each column of the
tables there whose zeros are taken for "not measured".
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import get_args

import numpy as np

from engine import Dataset, check_data, read_table
from engine.data.named import load
from engine.data.splits import split_rows
from engine.errors import InputError
from engine.experiment import DataName, DataSettings, SplitSettings

from . import ROOT

REFERENCE = ROOT.parent / "shared" / "reference"
SEEDS, SAMPLES = 20, (50, 150)
# With their targets. Left out for real faults: Wage, abalone, heart and winequality-red.
SOUND = {
    "tables/sonar.csv": -1, "tables/haberman.csv": -1, "tables/ecoli.csv": -1,
    "tables/breast-cancer.csv": -1, "tables/auto_imports.csv": -1, "tables/wheat-seeds.csv": -1,
    "tables/phoneme.csv": -1, "tables/daily-min-temperatures.csv": -1, "tables/loans.csv": -1,
    "tables/Hitters.csv": "Salary", "tables/Default.xlsx": "default",
    "files/penguins.csv": "species", "files/auto-mpg.data": 0, "files/testSet.txt": -1,
    "files/Advertising_unnamed_index.csv": -1, "files/ENB2012_data.xlsx": "Y1",
}  # fmt: skip
Rng = np.random.Generator


def real_tables() -> Iterator[tuple[str, Dataset]]:
    for name, target in SOUND.items() if REFERENCE.is_dir() else ():
        table = read_table(REFERENCE / name)
        inputs = [f"X{j}" for j in range(1, 9)] if target == "Y1" else None  # Y2 is a target too
        yield name, table.to_dataset(target, inputs)  # type: ignore[arg-type]


def subset(data: Dataset, rows: np.ndarray, extra: np.ndarray | None = None) -> Dataset:
    X, names = data.X[rows], list(data.from_columns)
    if extra is not None:
        X, names = np.column_stack([X, extra]), [*names, "planted"]
    return Dataset(X, data.y[rows], data.task, allow_missing=True, from_columns=names)


def copies(share: float) -> Callable[[Dataset, Rng], Dataset]:
    def plant(data: Dataset, rng: Rng) -> Dataset:
        again = rng.permutation(len(data))[: round(share * len(data))]
        return subset(data, np.r_[: len(data), again])

    return plant


def giveaway(noise: float) -> Callable[[Dataset, Rng], Dataset]:
    def plant(data: Dataset, rng: Rng) -> Dataset:
        if data.is_classification:
            other = rng.permutation(data.class_index)
            column = np.where(rng.random(len(data)) < noise, other, data.class_index)
        else:
            column = 3 * data.y * (1 + noise * rng.normal(size=len(data)))
        return subset(data, np.arange(len(data)), column)

    return plant


def wild(change: Callable[[np.ndarray], float]) -> Callable[[Dataset, Rng], Dataset | None]:
    def plant(data: Dataset, rng: Rng) -> Dataset | None:
        numbers = [j for j, x in enumerate(data.X.T) if len(np.unique(x)) > 10]
        if not numbers:
            return None
        X, j = data.X.copy(), rng.choice(numbers)
        X[rng.choice(split_rows(data, SplitSettings()).train, 2), j] = change(X[:, j])
        return Dataset(X, data.y, data.task, allow_missing=True, from_columns=data.from_columns)

    return plant


def zeroed(share: float) -> Callable[[Dataset, Rng], Dataset | None]:
    """In any column that is always positive. Its name is hidden, so only the values can tell."""

    def plant(data: Dataset, rng: Rng) -> Dataset | None:
        amounts = [x for x in data.X.T if len(np.unique(x)) > 10 and np.nanmin(x) > 0]
        if not amounts:
            return None
        x = np.where(rng.random(len(data)) < share, 0, amounts[rng.integers(len(amounts))])
        return Dataset(x, data.y, data.task, allow_missing=True, feature_names=["planted"])

    return plant


FAULTS = {
    "every row twice": ("duplicates", copies(1)),
    "a tenth of the rows twice": ("duplicates", copies(0.1)),
    "the target as an input": ("leak", giveaway(0)),
    "the target as an input, with 1% noise": ("leak", giveaway(0.01)),
    "two cells of −9999": ("outliers", wild(lambda x: -9999)),
    "two cells 100 times the median": ("outliers", wild(lambda x: 100 * np.nanmedian(x))),
    "a fifth of a column 0": ("zeros", zeroed(0.2)),
}


def false_alarms(title: str, cases: list[tuple[str, Dataset, int]]) -> None:
    """A rare class is a count and not a judgement, so it is not scored."""
    alarms: Counter[str] = Counter()
    for name, data, seed in cases:
        codes = {f.code for f in check_data(data, SplitSettings(seed=seed))} - {"rare_class"}
        alarms.update([f"{name} {sorted(codes)}"] if codes else [])
    print(f"{title}: {alarms.total()} of {len(cases)} alarmed", dict(alarms) or "")


def list_zeros(folder: Path) -> None:
    tables = with_zeros = listed = 0
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        try:
            data = read_table(path).to_dataset()
            columns = [f.column for f in check_data(data) if f.code == "zeros"]
        except InputError:
            continue
        numbers = [js[0] for js in data.features_by_column.values() if len(js) == 1]
        tables, listed = tables + 1, listed + bool(columns)
        with_zeros += bool((data.X[:, numbers] == 0).any())
        if columns:
            print(path.name, columns)
    print(f"{listed} of {tables} tables, of which {with_zeros} have zeros among their inputs")


def main() -> None:
    seeds, rng, tables = range(SEEDS), np.random.default_rng(0), list(real_tables())
    names = get_args(DataName)[:-1]
    built_in = [(n, load(DataSettings(name=n, seed=s)), s) for n in names for s in seeds]
    false_alarms("Built-in sets", built_in)
    # `check_data` trusts a toy set, so this is the harder test.
    uploads = [(n, subset(data, np.arange(len(data))), s) for n, data, s in built_in if data.toy]
    false_alarms("Toy sets, as if uploaded", uploads)
    false_alarms("Real tables", [(name, data, s) for name, data in tables for s in seeds])
    for size in SAMPLES:
        drawn = [(n, d, rng.permutation(len(d))[:size]) for n, d in tables for _ in seeds]
        cases = [(n, subset(d, rows), 0) for n, d, rows in drawn if len(set(d.y[rows])) > 1]
        false_alarms(f"Samples of {size} rows", cases)
    for title, (code, plant) in FAULTS.items():
        planted = [(n, faulty) for n, d in tables for _ in range(5) if (faulty := plant(d, rng))]
        missed = Counter(n for n, d in planted if code not in {f.code for f in check_data(d)})
        print(f"{title}: {len(planted) - missed.total()} of {len(planted)} found", dict(missed))


if __name__ == "__main__":
    list_zeros(Path(sys.argv[1])) if sys.argv[1:] else main()
