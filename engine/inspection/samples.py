"""Data small enough to look at: two made-up sets, and a sample of any experiment's own."""

import numpy as np

from ..arrays import Array
from ..data.dataset import Dataset
from ..data.splits import stratified_order
from ..model.activations import sigmoid


def houses() -> Dataset:
    """Price against floor area. The areas lie far from 0, which stretches the unscaled cost."""
    rng = np.random.default_rng(3)
    area = rng.uniform(0.6, 4.2, 30).round(2)
    price = (2 + 0.9 * area + 0.4 * rng.standard_normal(30)).round(2)
    return Dataset(area, price, "regression", feature_names=["area"], target_name="price")


def exams() -> Dataset:
    """Pass or fail against hours of study. The classes overlap, so the cost has a minimum."""
    rng = np.random.default_rng(1)
    hours = rng.uniform(0, 5, 40).round(1)
    passed = rng.random(40) < sigmoid(1.6 * (hours - 2.5))
    return Dataset(hours, passed.astype(int), feature_names=["hours"], target_name="passed")


def at_most(limit: int, dataset: Dataset, rows: Array) -> Array:
    """`rows`, or a fixed sample of them that keeps the classes' shares."""
    return np.sort(stratified_order(dataset, rows, np.random.default_rng(0))[:limit])
