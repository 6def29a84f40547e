"""Training, cross-validation and test rows."""

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..experiment import SplitSettings
from .dataset import Dataset, Provenance, Split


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


def split_rows(dataset: Dataset, settings: SplitSettings) -> Split:
    if dataset.given_split is not None:
        return dataset.given_split
    if dataset.origin is not None:
        return _as_before(dataset, dataset.origin, settings)
    m = len(dataset)
    test, validation = (
        max(1, round(share * m)) if share else 0 for share in (settings.test, settings.validation)
    )
    train = m - validation - test
    if train < max(1, len(dataset.classes)):
        raise _too_few(m)
    order = stratified_order(dataset, np.arange(m), np.random.default_rng(settings.seed))
    return Split(*(np.sort(part) for part in np.split(order, [train, train + validation])))


def _as_before(dataset: Dataset, origin: Provenance, settings: SplitSettings) -> Split:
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
