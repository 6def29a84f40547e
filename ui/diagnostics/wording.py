"""Errors, settings and tables, put into words."""

import math
from collections.abc import Collection

import pandas as pd

from engine.advice.judge.cross_validation import Measure
from engine.advice.judge.guessing import Guess
from engine.advice.judge.parameters import Parameter
from engine.experiment import Experiment
from thetalab.figures.labels import amount
from thetalab.words import number, t

from ..core import downloads


def setting(parameter: Parameter, value: float) -> str:
    return t(f"parameter_value.{parameter}", value=value)


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def listed(items: list[str]) -> str:
    return t("diagnostics.list_gap").join(items)


def guess_words(guess: Guess, measure: Measure) -> str:
    """Such as "always giving the mean (0.48)"."""
    return t(f"guessing.{guess.kind}", error=amount(guess.level.value, measure))


def duration(seconds: float) -> str:
    unit, size = next(
        (unit, size)
        for unit, size in (("hours", 3600), ("minutes", 60), ("seconds", 1))
        if seconds >= 2 * size or size == 1
    )
    return t(f"duration.{unit}", count=number(math.ceil(seconds / size), 2))


def differences(old: Experiment, new: Experiment, without: Collection[str] = ()) -> str:
    """Such as "λ 0.1 → 1"."""
    before, after = old.model_dump(), new.model_dump()
    return listed(
        [
            t(
                f"difference.{section}_seed" if name == "seed" else f"difference.{name}",
                old=_shown(name, before[section][name]),
                new=_shown(name, value),
            )
            for section, settings in after.items()
            for name, value in settings.items()
            if value != before[section][name] and name not in without
        ]
    )


def _shown(name: str, value: object) -> str:
    if name in ("optimizer", "init", "class_weights", "activation", "output"):
        return t(f"control.{name}.{value}")
    if name == "measure":
        return t(f"measure_name.{value}")
    if name == "seed":
        return str(value)
    if isinstance(value, bool):
        return t("difference.on" if value else "difference.off")
    if value is None:
        return t("difference.all")
    if isinstance(value, tuple):
        if name in ("columns", "points", "edits"):
            return str(len(value))
        return "-".join(map(str, value)) or t("settings.no_layers")
    return f"{value:g}"


def download(table: pd.DataFrame, name: str) -> None:
    if "status" in table:
        table = table.assign(status=[t(f"fit_status.{status}") for status in table.status])
    downloads.csv_button(table.rename(columns=lambda column: t(f"heading.{column}")), name)


def divergence_note(table: pd.DataFrame) -> str:
    count = int((table.status == "diverged").sum())
    return t("sweep.diverged", count=count, fits=len(table)) if count else ""
