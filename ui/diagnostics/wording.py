"""Errors, settings and tables, put into words."""

import pandas as pd

from engine.advice.judge.parameters import Parameter
from thetalab.words import t

from ..display import downloads


def setting(parameter: Parameter, value: float) -> str:
    return t(f"parameter_value.{parameter}", value=value)


def download(table: pd.DataFrame, name: str) -> None:
    if "status" in table:
        table = table.assign(status=[t(f"fit_status.{status}") for status in table.status])
    downloads.csv_button(table.rename(columns=lambda column: t(f"heading.{column}")), name)


def divergence_note(table: pd.DataFrame) -> str:
    count = int((table.status == "diverged").sum())
    return t("sweep.diverged", count=count, fits=len(table)) if count else ""
