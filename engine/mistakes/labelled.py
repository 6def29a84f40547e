"""Adds new rows with known answers to a run's data, so that the usual code can score them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Array
from ..data.dataset import Dataset
from ..training.run import Run


class Labelled(NamedTuple):
    run: Run  # the same model and split, with the new rows after those of its data
    rows: Array  # the new rows that can be scored
    is_trained_on: Array  # for each of `rows`
    sealed: int  # how many were left out for being test rows


def with_labelled(
    run: Run, X: Array, y: Array, groups: Array | None = None, times: Array | None = None
) -> Labelled:
    """y is NaN where it is unknown, and gives a class by its position.

    `groups` and `times` are numbered from 0, and count only if the run's data has them too. The new
    rows are then other groups, or a later stretch: without them, one for each row, in order.
    """
    data, known = run.dataset, np.flatnonzero(~np.isnan(y))

    def continued(old: Array | None, new: Array | None) -> Array | None:
        numbers = known if new is None else new[known]
        return None if old is None else np.concatenate([old, old.max() + 1 + numbers])

    answers = data.classes[y[known].astype(int)] if data.is_classification else y[known]
    both = Dataset(
        np.vstack([data.X, X[known]]),
        np.concatenate([data.y, answers]),
        data.task,
        allow_missing=True,
        groups=continued(data.groups, groups),
        times=continued(data.times, times),
    )
    both.class_counts = data.class_counts  # so that the same class stays the positive one
    table = pd.DataFrame(both.X).assign(y=both.y)
    hashes = pd.util.hash_pandas_object(table, index=False).to_numpy()
    old, new = hashes[: len(data)], hashes[len(data) :]
    is_open = ~_are_copies_from(run.split.test, old, new)
    return Labelled(
        replace(run, dataset=both, allow_missing=True),
        len(data) + np.flatnonzero(is_open),
        _are_copies_from(run.split.train, old, new)[is_open],
        int((~is_open).sum()),
    )


def _are_copies_from(part: Array, old: Array, new: Array) -> Array:
    """Marks the new rows that are copies of rows in `part`, unless chance explains that many.

    Where columns have few values, rows can be equal by chance. The other rows show how often.
    """
    are_copies, others = np.isin(new, old[part]), np.delete(old, part)
    expected = len(new) * np.isin(others, old[part]).sum() / max(len(others), 1)
    spread = np.sqrt(expected * (1 - expected / max(len(new), 1)))
    widening = np.sqrt(1 + len(new) / max(len(others), 1))  # the rate is itself an estimate
    return are_copies & (are_copies.sum() > expected + 3 * spread * widening)
