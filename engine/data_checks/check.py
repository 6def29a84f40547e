"""Every check, on the training and cross-validation rows. No test row's inputs are read."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Array
from ..data.dataset import Dataset, Split
from ..data.splits import split_rows
from ..errors import invalid_setting
from ..experiment import Experiment, SplitSettings
from ..measures import is_skewed
from .duplicates import duplicates
from .findings import DataFinding, Outliers, RareClass
from .leaks import leaks
from .outliers import outliers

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
    rare = _rare_class(dataset)
    if dataset.toy:  # drawn from a known function, so whatever it holds is meant
        return [*rare]
    copied, distinct = duplicates(dataset, split, rows)
    wild = list(filter(None, _outliers(dataset, rows)))
    # A few false targets would hide an input that gives all the true ones away.
    false_targets = [row for each in wild if each.in_target for row in each.positions]
    believed = distinct[~np.isin(distinct, false_targets)]
    giveaways = [] if dataset.image_order else leaks(dataset, believed)
    return [*giveaways, *filter(None, [copied]), *wild, *rare]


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


def _outliers(dataset: Dataset, rows: Array) -> Iterator[Outliers | None]:
    numbers = [(name, js[0]) for name, js in dataset.features_by_column.items() if len(js) == 1]
    columns = len(numbers) + 1
    if not dataset.is_classification:  # a placeholder among the test targets would ruin the score
        every = np.arange(len(dataset))
        yield outliers(dataset.target_column, dataset.y, every, columns, in_target=True)
    if dataset.image_order:  # a pixel near the edge is nearly always blank
        return
    for start in range(0, len(numbers), _COLUMNS_AT_ONCE):
        names, features = zip(*numbers[start : start + _COLUMNS_AT_ONCE], strict=True)
        block = dataset.X.take(features, axis=1)[rows].T.copy()
        for name, x in zip(names, block, strict=True):
            yield outliers(name, x, rows, columns)
