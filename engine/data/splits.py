"""Chooses which rows are held out. Every split and every set of folds is made here.

Independent rows are dealt at random. Rows of one group stay together, so that a score is for new
groups. A series is cut in order of time, so that a model never trains on what comes later.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..experiment import SplitSettings
from .dataset import Dataset, Provenance, Split

SERIES_HELD_OUT = 0.5  # the latest share of a series, which the folds hold out in turn


class Fold(NamedTuple):
    train: Array  # in `fair_order`
    validation: Array


def stratified_order(dataset: Dataset, rows: Array, rng: np.random.Generator) -> Array:
    """Shuffle `rows` so that every stretch of them has about the classes' overall shares."""
    rows = rng.permutation(rows)
    if not dataset.is_classification:
        return rows
    labels = dataset.y[rows]
    position = np.empty(len(rows))
    for label in dataset.classes:
        members = np.flatnonzero(labels == label)
        position[members] = (np.arange(len(members)) + 0.5) / len(members)
        position[members[:1]] = 0  # one of each class leads, so that training sees them all
    return rows[np.argsort(position, kind="stable")]


def fair_order(dataset: Dataset, rows: Array, rng: np.random.Generator) -> Array:
    """Order `rows` so that the first m make a fair sample: whole groups, or the latest times."""
    units = dataset.units
    if dataset.split_kind == "random":
        return stratified_order(dataset, rows, rng)
    if dataset.split_kind == "time":
        return rows[np.argsort(-units[rows], kind="stable")]
    rows = rng.permutation(rows)
    if dataset.is_classification:  # a group counts as its rarest class, so every part gets some
        rows = rows[np.argsort(dataset.class_counts[dataset.class_index[rows]], kind="stable")]
    one_of_each = rows[np.unique(units[rows], return_index=True)[1]]
    place = np.empty(units.max() + 1, int)
    place[units[stratified_order(dataset, one_of_each, rng)]] = np.arange(len(one_of_each))
    rows = rng.permutation(rows)
    return rows[np.argsort(place[units[rows]], kind="stable")]


def deal(
    dataset: Dataset, rows: Array, ends: Sequence[int], rng: np.random.Generator
) -> list[Array]:
    """Cut `rows` into parts at about the positions in `ends`. A series' earliest part is first."""
    order = fair_order(dataset, rows, rng)
    return _cut(dataset, order[::-1] if dataset.split_kind == "time" else order, ends)


def k_folds(
    dataset: Dataset, rows: Array, k: int, rng: np.random.Generator, most_rows: int | None = None
) -> list[Fold]:
    """At most k folds. Each fold of a series trains on all that came before its held-out rows."""
    rows = fair_order(dataset, rows, rng)[:most_rows]
    units = len(np.unique(dataset.units[rows]))
    if units < 2:
        raise InputError(
            "too_few_for_folds",
            "cross-validation needs at least 2 rows, groups or times outside the test set",
        )
    if dataset.split_kind == "time":
        k = min(k, units // 2)
        ends = np.linspace(1 - SERIES_HELD_OUT, 1, k, endpoint=False) * len(rows)
        parts = _cut(dataset, rows[::-1], ends.round().astype(int).tolist())
        return [Fold(np.concatenate(parts[:i])[::-1], parts[i]) for i in range(1, k + 1)]
    sizes = [len(part) for part in np.array_split(rows, min(k, units))]
    parts = _cut(dataset, rows, np.cumsum(sizes[:-1]).tolist())
    return [Fold(fair_order(dataset, np.setdiff1d(rows, held), rng), held) for held in parts]


def split_rows(dataset: Dataset, settings: SplitSettings) -> Split:
    if dataset.given_split is not None:
        return dataset.given_split
    if dataset.origin is not None:
        return _split_as_before_edits(dataset, dataset.origin, settings)
    m = len(dataset)
    test, validation = (
        max(1, round(share * m)) if share else 0 for share in (settings.test, settings.validation)
    )
    train = m - validation - test
    if train < max(1, len(dataset.classes)):
        raise _too_few(m)
    rng = np.random.default_rng(settings.seed)
    return Split(*map(np.sort, deal(dataset, np.arange(m), [train, train + validation], rng)))


def _cut(dataset: Dataset, order: Array, ends: Sequence[int]) -> list[Array]:
    """Cut near each of `ends`, but never inside a group or time, and leave no wanted part empty."""
    gaps = np.r_[0, np.flatnonzero(np.diff(dataset.units[order])) + 1, len(order)]
    is_wanted = np.diff([0, *ends, len(order)]) > 0
    if is_wanted.sum() >= len(gaps):
        raise InputError(
            "too_few_units",
            f"this split needs {is_wanted.sum()} groups or times, and the data has {len(gaps) - 1}",
            count=len(gaps) - 1,
        )
    cuts = [0]
    for i, end in enumerate(ends):
        latest = len(gaps) - 1 - is_wanted[i + 1 :].sum()
        nearest = np.clip(np.abs(gaps - end).argmin(), cuts[-1] + 1, latest)
        cuts.append(nearest if is_wanted[i] else cuts[-1])
    return np.split(order, gaps[cuts[1:]])


def _split_as_before_edits(dataset: Dataset, origin: Provenance, settings: SplitSettings) -> Split:
    """Each row stays in its part, and added rows train, so that an edit changes nothing else."""
    _, *held_out = split_rows(origin.dataset, settings)
    validation, test = (np.isin(origin.rows, part) for part in held_out)
    train = ~(validation | test)
    if train.sum() < max(1, len(dataset.classes)):
        raise _too_few(len(dataset))
    return Split(*map(np.flatnonzero, (train, validation, test)))


def _too_few(m: int) -> InputError:
    message = f"{m} rows are too few for this split: too little is left to train on"
    return InputError("too_few_rows", message, rows=m)
