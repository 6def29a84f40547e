"""What each row is used for, in each round of model selection."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np

from ...arrays import Array
from ...data.splits import split_rows
from ..judge.cross_validation import CrossValidation

RowRole = Literal["train", "validation", "sealed", "test", "unused"]
Round = Mapping[RowRole, Array]


class Stretch(NamedTuple):
    role: RowRole
    start: int
    rows: int


def choosing(cv: CrossValidation) -> list[Round]:
    """A round for each fold. The test rows are sealed in all of them."""
    test = split_rows(cv.dataset, cv.experiment.split).test
    return [{"train": train, "validation": held, "sealed": test} for train, held in cv.folds]


def testing(cv: CrossValidation, refit: bool) -> Round:
    """The rows of the final test. With `refit`, all the others train."""
    test = split_rows(cv.dataset, cv.experiment.split).test
    return {"train": cv.rows if refit else cv.folds[-1].train, "test": test}


def stretches(rounds: Sequence[Round], m: int) -> list[list[Stretch]]:
    """Each round as runs of rows with one role. A row has the same place in every round.

    First come rows that only ever train, then each round's held-out rows, then the test rows.
    For a series, that is the order of time.
    """
    roles = np.full((len(rounds), m), "unused", dtype=object)
    place = np.full(m, len(rounds) + 2)
    for r, parts in enumerate(rounds):
        for role, rows in parts.items():
            roles[r, rows] = role
    place[(roles == "train").any(axis=0)] = 0
    place[((roles == "sealed") | (roles == "test")).any(axis=0)] = len(rounds) + 1
    for r, held_out in enumerate(roles == "validation"):
        place[held_out] = r + 1
    return [_runs(each) for each in roles[:, np.argsort(place)]]


def _runs(roles: Array) -> list[Stretch]:
    found, start = [], 0
    for role, run in groupby(roles):
        found.append(Stretch(role, start, len(list(run))))
        start += found[-1].rows
    return found
