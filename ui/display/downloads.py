"""Tables as CSV files that a spreadsheet opens as text, never as formulas."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from thetalab.words import t

FORMULA_STARTS = ("=", "+", "-", "@")


def csv_bytes(frame: pd.DataFrame) -> bytes:
    safe = frame.rename(columns=_defused).apply(
        lambda column: column if pd.api.types.is_numeric_dtype(column) else column.map(_defused)
    )
    return safe.to_csv(index=False).encode("utf-8-sig")  # Excel needs the BOM to read UTF-8


def csv_button(
    table: pd.DataFrame | Callable[[], pd.DataFrame], name: str, label: str | None = None
) -> None:
    """A callable runs only on the click, in a thread that cannot use `t` or `state`."""
    st.download_button(
        label or t("shell.download_csv"),
        lambda: csv_bytes(table if isinstance(table, pd.DataFrame) else table()),
        file_name=f"{name}.csv",
        mime="text/csv",
        key=f"download_{name}",
        help=t("shell.download_csv_help"),
        icon=":material/download:",
        on_click="ignore",
    )


def _defused(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
