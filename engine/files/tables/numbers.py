"""Numbers as people write them: 1,234.5 and 1.234,5 and (12) and 40% and $3."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa

from ...arrays import Array
from .options import DecimalMark

MISSING = ("", "?", "？", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "null", "NULL", "<NA>")
# These may be real categories, so they stand for a gap only among numbers.
MISSING_NUMBER = frozenset(
    ["-", "--", "–", "—", ".", "..", "/", "na", "n.a.", "none", "nil", "missing", "无", "缺失"]
) | {marker.lower() for marker in MISSING}
OTHER_MARK: dict[str, DecimalMark] = {".": ",", ",": "."}

_EXPONENT = r"(?:[eE][-+]?[0-9]{1,3})?"
_PLAIN = {
    ".": rf"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+){_EXPONENT}",
    ",": rf"[-+]?(?:[0-9]*,[0-9]+|[0-9]+){_EXPONENT}",
}
# Groups of three, or of two before the last as in India.
_GROUPED = {
    mark: re.compile(
        rf"[-+]?[1-9][0-9]{{0,2}}(?P<gap>[{OTHER_MARK[mark]} '])"
        rf"(?:(?:[0-9]{{3}}(?P=gap))*|(?:[0-9]{{2}},)*)[0-9]{{3}}(?:[{mark}][0-9]+)?"
    )
    for mark in OTHER_MARK
}
AMBIGUOUS = r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}"  # 1,234 is a number under either mark
_CURRENCY = re.compile(r"^([-+(]?) ?[$€£¥￥₹] ?| ?[$€£¥￥₹元](?=\)?$)")
_TO_ASCII = str.maketrans(
    "０１２３４５６７８９．，＋－％（）−–’\u00a0\u202f\u2009", "0123456789.,+-%()--'   "
)
_LONGEST = 400  # enough for any float64 written out in full


def to_number(text: str, mark: DecimalMark) -> float:
    """The value of one cell, or NaN if it is not a finite number with this decimal mark."""
    if len(text) > _LONGEST:
        return math.nan
    text = _CURRENCY.sub(r"\1", text.translate(_TO_ASCII).strip().removeprefix("'"))
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    elif text.endswith("-"):
        text = "-" + text[:-1]
    is_percentage = text.endswith("%")
    text = text.removesuffix("%").rstrip()
    if grouped := _GROUPED[mark].fullmatch(text):
        text = text.replace(grouped["gap"], "")
    if not re.fullmatch(_PLAIN[mark], text):
        return math.nan
    text = text.replace(",", ".")
    value = float(Decimal(text).scaleb(-2) if is_percentage else text)
    return value if math.isfinite(value) else math.nan


def is_number(text: str) -> bool:
    return not (math.isnan(to_number(text, ".")) and math.isnan(to_number(text, ",")))


def is_doubtful(text: str) -> bool:
    """A number under either mark, but not the same one."""
    return abs(to_number(text, ".") - to_number(text, ",")) > 0


def is_gap(text: str) -> bool:
    return text.lower() in MISSING_NUMBER


def to_numbers(cells: pd.Series, mark: DecimalMark) -> Array:
    """`to_number` for a whole column. Plainly written numbers are converted all at once."""
    values = np.full(len(cells), np.nan)
    plain = cells.str.fullmatch(_PLAIN[mark]).to_numpy(bool)
    digits = cells.array if mark == "." else cells.str.replace(",", ".").array
    values[plain] = pa.array(digits).filter(pa.array(plain)).cast(pa.float64())
    if not plain.all():
        others = cells.array[~plain].tolist()
        known = {text: to_number(text, mark) for text in set(others)}
        values[~plain] = [known[text] for text in others]
    values[np.isinf(values)] = np.nan
    return values


def evident_mark(cells: Iterable[str]) -> DecimalMark | None:
    """The mark of most cells that are a number under one mark only, or None if there are none."""
    lead = sum(
        math.isnan(to_number(text, ",")) - math.isnan(to_number(text, "."))
        for text in cells
        if "." in text or "," in text
    )
    return "." if lead > 0 else "," if lead < 0 else None


def as_text(value: float) -> str:
    """The shortest text that reads back as `value`: 3 rather than 3.0, and a gap for NaN."""
    return "" if math.isnan(value) else repr(float(value) + 0.0).removesuffix(".0")


def as_unambiguous_text(value: float) -> str:
    """For a number that was stored as one: 1.2340 cannot be taken for a thousand and more."""
    text = as_text(value)
    return text + "0" if re.fullmatch(AMBIGUOUS, text) else text
