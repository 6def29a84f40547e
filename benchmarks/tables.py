"""The real tables that the advice and the search are scored on."""

from functools import cache

import engine

from . import ROOT

FOLDER = ROOT.parent / "shared" / "reference" / "tables"
TARGETS: dict[str, str | None] = {  # None stands for the last column
    "sonar.csv": None,
    "haberman.csv": None,
    "ecoli.csv": None,
    "breast-cancer.csv": None,
    "wheat-seeds.csv": None,
    "phoneme.csv": None,
    "Default.xlsx": "default",
    "loans.csv": "default",
    "auto_imports.csv": None,
    "abalone.csv": None,
    "daily-min-temperatures.csv": "Temp",
    "Hitters.csv": "Salary",
    "Wage.csv": "wage",
}
LEAKS = ("logwage",)


@cache
def load(name: str) -> engine.Dataset:
    table = engine.read_table(FOLDER / name)
    data = table.to_dataset(TARGETS[name] or list(table.cells)[-1])
    kept = [j for j, column in enumerate(data.feature_names) if column not in LEAKS]
    return engine.Dataset(data.X[:, kept], data.y, data.task, allow_missing=True)
