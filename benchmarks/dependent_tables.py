"""Made-up tables whose rows depend on each other, and look-alikes whose rows do not.

Each is made from a random generator, and has its target in `y`.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.random import Generator

Maker = Callable[[Generator], pd.DataFrame]


def patients(rng: Generator, count: int = 60, visits: int = 6) -> pd.DataFrame:
    """The diagnosis is a coin toss, so nothing beats 50% on new patients."""
    who = np.repeat(np.arange(count), visits)
    X = rng.normal(size=(count, 5))[who] + 0.2 * rng.normal(size=(len(who), 5))
    frame = pd.DataFrame(X.round(3), columns=list("abcde"))
    frame.insert(0, "who", [f"P{k:03}" for k in who])
    return frame.assign(y=rng.choice(["ill", "well"], count)[who])


def numbered(rng: Generator, count: int = 40) -> pd.DataFrame:
    """A whole number for an id, with a name that gives no hint, and uneven numbers of rows."""
    who = np.repeat(np.arange(count), rng.integers(3, 12, count))
    size, dose = rng.normal(size=count)[who], rng.normal(size=len(who))
    y = size + dose + rng.normal(size=count)[who] + 0.3 * rng.normal(size=len(who))
    return pd.DataFrame({"size": size, "dose": dose, "calf": who + 1, "y": y})


def customers(rng: Generator, count: int = 80, alike: float = 1.0) -> pd.DataFrame:
    who, x = rng.integers(count, size=5 * count), rng.normal(size=5 * count)
    y = x + alike * rng.normal(size=count)[who] + rng.normal(size=len(who))
    return pd.DataFrame({"customer_id": 1_000 + who, "x": x, "y": y})


def panel(rng: Generator, count: int = 25, years: int = 15) -> pd.DataFrame:
    x, level = rng.normal(size=(count, years)), 2 * rng.normal(size=(count, 1))
    y = x + level + 0.3 * rng.normal(size=x.shape).cumsum(axis=1)
    names = ["".join(rng.choice(list("abcdefghij"), 9)) for _ in range(count)]
    columns = {"country": np.repeat(names, years), "year": np.tile(2000 + np.arange(years), count)}
    return pd.DataFrame(columns | {"x": x.ravel(), "y": y.ravel()})


def walk(rng: Generator, days: int = 200) -> pd.DataFrame:
    dates = pd.date_range("2020-01-01", periods=days).strftime("%Y-%m-%d")
    return pd.DataFrame({"when": dates, "y": 100 + rng.normal(size=days).cumsum()})


def counted_days(rng: Generator) -> pd.DataFrame:
    x = rng.normal(size=120)
    return pd.DataFrame({"day": np.arange(1, 121), "x": x, "y": x + rng.normal(size=120).cumsum()})


def years(rng: Generator) -> pd.DataFrame:
    return pd.DataFrame({"A": np.arange(1970, 2010), "y": rng.normal(1, 1, 40).cumsum()})


def orders(rng: Generator, drift: float = 0.0) -> pd.DataFrame:
    day, x = np.sort(rng.integers(200, size=600)), rng.normal(size=600)
    y = x + drift * day / 200 + rng.normal(size=600)
    return pd.DataFrame({"sold": pd.Timestamp("2021") + pd.to_timedelta(day, "D"), "x": x, "y": y})


def dated(rng: Generator) -> pd.DataFrame:
    x = rng.normal(size=100)
    return walk(rng, 100).assign(x=x, y=x + rng.normal(size=100))


def makes(rng: Generator) -> pd.DataFrame:
    """The make sets the price, and the file is sorted by it, but it is no id."""
    make = np.sort(rng.choice(22, 200, p=rng.dirichlet(np.full(22, 2))))
    power = rng.normal(size=22)[make] + 0.5 * rng.normal(size=200)
    y = power + rng.normal(size=22)[make] + 0.3 * rng.normal(size=200)
    return pd.DataFrame({"make": [chr(65 + k) * 3 for k in make], "power": power, "y": y})


def amounts(rng: Generator) -> pd.DataFrame:
    """Whole numbers that repeat, sort the file or look like years."""
    dose, built = np.repeat(np.arange(1, 21), 20), rng.integers(1950, 2020, 400)
    score = rng.integers(100, size=400)
    y = dose / 5 + built / 20 + score / 30 + rng.normal(size=400)
    return pd.DataFrame({"dose": dose, "year": built, "score": score, "y": y})


# With the column that each should be split by.
TABLES: dict[str, tuple[Maker, str | None]] = {
    "patients": (patients, "who"),
    "numbered": (numbered, "calf"),
    "customers": (customers, "customer_id"),
    "panel": (panel, "country"),
    "walk": (walk, "when"),
    "counted days": (counted_days, "day"),
    "years": (years, "A"),
    "drifting orders": (lambda rng: orders(rng, drift=4), "sold"),
    "unrelated customers": (lambda rng: customers(rng, alike=0), None),
    "unrelated orders": (orders, None),
    "dated": (dated, None),
    "makes": (makes, None),
    "amounts": (amounts, None),
}
