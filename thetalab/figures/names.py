"""What to call the data's columns and classes. Built-in sets are translated; own data is not."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import words

if TYPE_CHECKING:
    from engine.data.dataset import Dataset
    from engine.experiment import Experiment


def feature_names(experiment: Experiment, data: Dataset) -> list[str]:
    return [column_name(experiment, name) for name in data.feature_names]


def class_names(experiment: Experiment, data: Dataset) -> list[str]:
    return [label_name(experiment, label) for label in data.classes]


def label_name(experiment: Experiment, label: object) -> str:
    whole = isinstance(label, float) and label.is_integer()
    return column_name(experiment, f"{label:.0f}" if whole else str(label))


def target_name(experiment: Experiment, data: Dataset) -> str:
    return column_name(experiment, data.target_name)


def column_name(experiment: Experiment, name: str) -> str:
    return words.catalogue(words.language()).get(f"column.{experiment.data.name}.{name}", name)
