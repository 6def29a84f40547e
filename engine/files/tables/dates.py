"""Dates as an input: years with a fraction, so that 2 July 1981 is 1981.5. A time is in hours."""

import re
from typing import Literal

import pandas as pd

from ...arrays import Array

DateKind = Literal["date", "date_day_first"]  # in the second, 01/02/2024 is in February

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d{1,2}:\d{2}(:\d{2}([.,]\d+)?)?\s*([ap]m|z|utc|[-+]\d{2}:?\d{2})?"
DATE = re.compile(
    rf"(\d{{4}}[-/.]\d{{1,2}}[-/.]\d{{1,2}}|\d{{1,2}}[-/.]\d{{1,2}}[-/.](\d{{2}}|\d{{4}})"
    rf"|(19|20)\d{{2}}[-/]\d{{1,2}}|(\d{{4}}年)?\d{{1,2}}月\d{{1,2}}日|\d{{4}}年\d{{1,2}}月"
    rf"|(\d{{1,2}}[- ])?{_MONTH}[- ]\d{{1,4}}(,? \d{{4}})?|\d{{1,2}}[- ]{_MONTH})"
    rf"([T ,]+{_TIME})?|{_TIME}",
    re.I,
)
YEAR_LAST = re.compile(r"(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d{2})\b")


def date_kind(labels: pd.Series) -> DateKind:
    is_day_first = labels.str.match(r"(?:1[3-9]|[23]\d)[-/.]\d\d?[-/.]|\d\d?\.\d\d?\.").any()
    return "date_day_first" if is_day_first else "date"


def read_dates(cells: pd.Series, kind: DateKind) -> Array:
    def in_full(text: str) -> str | None:
        """Nothing is left for pandas to take from today's date."""
        if not DATE.fullmatch(text):
            return None
        if parts := YEAR_LAST.match(text):
            month, day = parts.group(1, 2) if kind == "date" else parts.group(2, 1)
            century = "" if len(parts[3]) == 4 else "19" if parts[3] > "68" else "20"
            return f"{century}{parts[3]}-{month:0>2}-{day:0>2}{text[parts.end() :]}"
        text = re.sub("[年月]", "-", text.removesuffix("月").replace("日", ""))
        return f"1970-01-01 {text}" if re.match(r"\d+:", text) else text

    moments = pd.to_datetime(cells.map(in_full), errors="coerce", format="mixed", utc=True)
    hours = (moments - pd.Timestamp("1970", tz="UTC")).dt.total_seconds() / 3600
    return hours.where(cells.str.match(r"\d+:"), 1970 + hours / (24 * 365.2425)).to_numpy(float)
