"""Runs all the checks. They read no test row's inputs, except to explain a test score."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Array
from ..data.dataset import Dataset, Split
from ..data.splits import split_rows
from ..errors import invalid_setting
from ..experiment import Experiment, SplitSettings
from ..measures import is_skewed
from .duplicates import duplicates
from .findings import DataFinding, Leak, Outliers, RareClass, WildTestCells, Zeros
from .leaks import FEWEST_ROWS, leaks
from .outliers import outliers
from .zeros import zeros

_COLUMNS_AT_ONCE = 16  # X is stored by rows, so reading one column costs as much as reading several


def check_data(
    dataset: Dataset, experiment: Experiment | SplitSettings | Split | None = None
) -> list[DataFinding]:
    """What could make a score on this data misleading, gravest first. Sound data gives [].

    dataset      the data to look at
    experiment   it, or its split, says which rows are test rows; by default `Experiment()`'s

    >>> [finding.code for finding in engine.check_data(dataset)]  # u alone gives the side
    ['leak']
    """
    if not isinstance(dataset, Dataset):
        raise invalid_setting("dataset", dataset, "a Dataset")
    split = _split(dataset, Experiment() if experiment is None else experiment)
    rows = np.union1d(split.train, split.validation).astype(int)
    checks = checks_for(dataset)
    copied, distinct = duplicates(dataset, split, rows) if "duplicates" in checks else (None, rows)
    unmeasured = list(zeros(_numbers(dataset, rows), rows, dataset)) if "zeros" in checks else []
    wild = [] if dataset.toy else list(_outliers(dataset, rows, unmeasured))
    odd: list[Outliers | Zeros] = [*wild, *unmeasured]
    # A few false targets would hide an input that gives all the true ones away.
    false_targets = [row for each in odd if each.in_target for row in each.positions]
    believed = distinct[~np.isin(distinct, false_targets)]
    giveaways = _leaks(dataset, believed) if "leak" in checks else []
    return [*giveaways, *filter(None, [copied]), *odd, *_rare_class(dataset)]


def _leaks(dataset: Dataset, rows: Array) -> list[Leak]:
    """Leave out the time column, and inputs that give the answer only by identifying a group."""
    found = [leak for leak in leaks(dataset, rows) if leak.column != dataset.split_by]
    if not found or dataset.groups is None:
        return found
    _, firsts, groups = np.unique(dataset.groups[rows], return_index=True, return_inverse=True)
    among_groups = [leak.column for leak in leaks(dataset, rows[firsts])]

    def varies_in_a_group(column: str) -> bool:
        X = dataset.X[:, dataset.features_by_column[column]][rows]
        return not np.array_equal(X, X[firsts][groups], equal_nan=True)

    return [each for each in found if each.column in among_groups or varies_in_a_group(each.column)]


def checks_for(dataset: Dataset) -> list[str]:
    """The codes of the findings that `check_data` looks for in this data."""
    is_real = dataset.toy is None  # toy data is made by a known function, so it has no faults
    is_table = is_real and not dataset.image_order
    applies = {
        "leak": is_table and len(dataset.features_by_column) > 1 and len(dataset) >= FEWEST_ROWS,
        "duplicates": is_real,
        "outliers": is_table,
        "zeros": is_table,
        "rare_class": dataset.is_classification,
    }
    return [code for code, is_checked in applies.items() if is_checked]


def check_test_rows(dataset: Dataset, test: Array, errors: Array) -> WildTestCells | None:
    """Find wild cells that push the mean of the rows' `errors` out of its 95% interval."""
    if dataset.toy or not np.isfinite(errors).all():
        return None
    every = np.arange(len(dataset))
    found = (each.among(test) for each in _outliers(dataset, every))
    cells = tuple(each for each in found if each.positions)
    is_wild = np.isin(test, [row for each in cells for row in each.positions])
    tame = errors[~is_wild]
    if len(tame) < 2 or errors.mean() <= tame.mean() + 2 * tame.std() / np.sqrt(len(tame)):
        return None
    share = float(errors[is_wild].sum() / errors.sum())
    return WildTestCells(cells, int(is_wild.sum()), len(test), share)


def _split(dataset: Dataset, source: Experiment | SplitSettings | Split) -> Split:
    if isinstance(source, Split):
        return source
    if not isinstance(source, Experiment | SplitSettings):
        raise invalid_setting("experiment", source, "an Experiment or a split")
    return split_rows(dataset, source.split if isinstance(source, Experiment) else source)


def _rare_class(dataset: Dataset) -> list[RareClass]:
    if not is_skewed(dataset):
        return []
    counts, m = dataset.class_counts, len(dataset)
    label = dataset.classes.tolist()[counts.argmin()]
    return [RareClass(label, int(counts.min()), m, float(1 - counts.max() / m))]


def _outliers(
    dataset: Dataset, rows: Array, unmeasured: Sequence[Zeros] = ()
) -> Iterator[Outliers]:
    columns = 1 + sum(len(features) == 1 for features in dataset.features_by_column.values())
    reported = {each.column for each in unmeasured}
    for name, x in _numbers(dataset, rows):
        where, in_target = rows, name == dataset.target_column
        if in_target:  # a placeholder among the test targets would ruin the score
            x, where = dataset.y, np.arange(len(dataset))
        x = np.where(x == 0, np.nan, x) if name in reported else x
        if found := outliers(name, x, where, columns, in_target):
            yield found


def _numbers(dataset: Dataset, rows: Array) -> Iterator[tuple[str, Array]]:
    """The name of each numeric column, with its values in `rows`."""
    if not dataset.is_classification:
        yield dataset.target_column, dataset.y[rows]
    if dataset.image_order:  # a pixel near the edge is nearly always blank
        return
    numbers = [(name, js[0]) for name, js in dataset.features_by_column.items() if len(js) == 1]
    for start in range(0, len(numbers), _COLUMNS_AT_ONCE):
        names, features = zip(*numbers[start : start + _COLUMNS_AT_ONCE], strict=True)
        yield from zip(names, dataset.X.take(features, axis=1)[rows].T.copy(), strict=True)
