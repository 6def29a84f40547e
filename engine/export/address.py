"""Builds the link that opens a notebook's run in the app. The data goes in it too, if it fits."""

import os
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from ..data.dataset import Dataset
from ..data.named import load
from ..errors import InputError
from ..files.tables.header import column_names
from ..files.tables.options import ReadOptions
from ..files.tables.source import OwnData, Recipe, Source
from ..files.tables.split_columns import SplitColumns
from ..files.weights import without_weights
from ..training.run import Run
from . import link

_AS_WRITTEN = ReadOptions(encoding="utf-8", separator=",", header=1)


def link_to(run: Run, app: str, data_file: str | os.PathLike[str] | None) -> str:
    experiment, data, own = run.experiment, run.dataset, None
    if experiment.data.name == "own" or load(experiment.data).fingerprint != data.fingerprint:
        experiment = experiment.changed(data={"name": "own"})
        own = _as_own_data(data, Path(data_file).name if data_file else None)
    token, carries = link.pack_what_fits(experiment, own)
    if carries == "no_weights":
        warnings.warn("the loaded weights are too large for a link", stacklevel=3)
        carries = link.pack_what_fits(without_weights(experiment), own)[1]
    if own and data_file:
        with Path(data_file).open("xb") as file:  # "x" refuses to overwrite a user's file
            file.write(own.source.content)
    elif own and carries != "everything" and own.source.origin != "file":
        advice = 'write run.link(data_file="data.csv"), and give that file to the app when it asks'
        warnings.warn(f"the data is too large for a link: {advice}", stacklevel=3)
    return f"{app.rstrip('/')}/?s={token}"


def _as_own_data(data: Dataset, file_name: str | None) -> OwnData:
    """Try each way of writing the data as a table, until one reads back as the same examples."""
    for source in _sources(data, file_name):
        with suppress(InputError):
            own = OwnData.load(source)
            if _are_alike(own.encoded.dataset, data):
                return own
    raise ValueError(
        "a table cannot give the app this data's labels or its given_split: "
        "write Dataset(X, y) with labels such as 0, 1, 2"
    )


def _sources(data: Dataset, file_name: str | None) -> Iterator[Source]:
    """The ways to write the data, best first: its own file, its table's cells, then X and y."""

    def written(cells: pd.DataFrame, recipe: Recipe) -> Source:
        content = cells.to_csv(index=False, lineterminator="\n").encode()
        return Source("file" if file_name else "pasted", file_name or "data.csv", content, recipe)

    if data.made_from:
        table, choices = data.made_from
        if table.path and table.path.is_file() and not file_name:
            recipe = Recipe(reading=table.settled, **choices)
            yield Source("file", table.path.name, table.path.read_bytes(), recipe)
        reading = _AS_WRITTEN.changed(
            marks=table.marks.by_column, not_missing=table.settled.not_missing
        )
        yield written(table.cells, Recipe(reading=reading, **choices))
    numbers = {"group": data.groups, "time": data.times}
    roles = {role: each for role, each in numbers.items() if each is not None}
    asked = [data.split_by or role if role == data.split_kind else role for role in roles]
    names = column_names([*data.feature_names, data.target_name, *asked])
    *inputs, target = names[: data.X.shape[1] + 1]
    split = dict(zip(roles, names[len(inputs) + 1 :], strict=True))
    recipe = Recipe(
        reading=_AS_WRITTEN.changed(decimal=".", not_missing=[str(k) for k in data.classes]),
        target=target,
        inputs=tuple(inputs),
        task=data.task,
        kinds=dict.fromkeys(inputs, "number"),
        split=SplitColumns(**split),
    )
    more = {split[role]: each for role, each in roles.items()} | {target: data.y}
    yield written(pd.DataFrame(data.X, columns=inputs).assign(**more), recipe)


def _are_alike(a: Dataset, b: Dataset) -> bool:
    """Labels may be spelt differently, as True and "True" are, if they sort the same way."""

    def parts(data: Dataset) -> list[np.ndarray]:
        targets = data.class_index if data.is_classification else data.y
        return [data.X, targets, data.units, *(data.given_split or ())]

    first, second = parts(a), parts(b)
    return len(first) == len(second) and all(
        np.array_equal(one, other, equal_nan=True) for one, other in zip(first, second, strict=True)
    )
