"""Words and numbers. `t("a.b")` is key `b` of table `[a]` in `ui/locales/<language>/*.toml`."""

import math
import tomllib
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

from .. import ROOT

LOCALES = ROOT / "ui" / "locales"
language: Callable[[], str] = lambda: "en"  # noqa: E731  (the app puts its visitor's in its place)


@cache
def catalogue(language: str) -> dict[str, str]:
    return {
        key: sentence
        for file in sorted((LOCALES / language).glob("*.toml"))
        for key, sentence in flatten(tomllib.loads(file.read_text(encoding="utf-8")))
    }


def flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def t(key: str, /, **values: object) -> str:
    """Values go in as they are: pass users' text through `plain` if it is bound for Markdown."""
    return catalogue(language())[key].format(**values)


def number(value: float, digits: int = 3, full_below: float = 1e12) -> str:
    """`digits` significant figures or all the whole ones, with an exponent only far from 1.

    `ui/web/text.js` holds its twin.
    """
    if not math.isfinite(value):
        return "–" if math.isnan(value) else str(value).replace("inf", "∞")
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    size = abs(float(f"{mantissa}e{exponent}"))
    if size >= full_below or 0 < size < 1e-4:
        return f"{float(mantissa):.{digits}g}e{int(exponent)}"
    return f"{value:,.0f}" if size >= 10**digits else f"{value + 0.0:,.{digits}g}"  # −0 + 0 is 0


def percent(share: float) -> str:
    return "–" if math.isnan(share) else f"{share:,.1%}"
