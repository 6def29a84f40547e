"""Screen text. `t("a.b")` is key `b` of table `[a]` in `locales/<language>/*.toml`."""

import math
import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from engine.errors import InputError

LANGUAGES = {"en": "EN", "zh": "中文"}
LOCALES = Path(__file__).parents[1] / "locales"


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


def language() -> str:
    return st.session_state.get("language", "en")


def set_language(code: str) -> None:
    st.session_state["language"] = code


def settle_language(afresh: bool) -> None:
    """A new visit takes the link's language, or else the browser's."""
    if afresh or "language" not in st.session_state:
        wanted = st.query_params.get("lang") or st.context.locale or "en"
        set_language("zh" if wanted.lower().startswith("zh") else "en")


def t(key: str, /, **values: object) -> str:
    """Values go in as they are: pass users' text through `plain` if it is bound for Markdown."""
    return catalogue(language())[key].format(**values)


def section(prefix: str) -> dict[str, str]:
    """All of one table, with its placeholders unfilled, for JavaScript."""
    return dict(_section(language(), f"{prefix}."))


@cache
def _section(language: str, start: str) -> dict[str, str]:
    sentences = catalogue(language).items()
    return {key.removeprefix(start): words for key, words in sentences if key.startswith(start)}


def plain(text: object) -> str:
    """Users' text, made safe for anything that Streamlit reads as Markdown, labels included."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))
    # Links, emoji and icons are found after escapes are undone, so a word joiner breaks them up.
    return re.sub(r"(:|@|(?<=www)\\\.)", "\\1\u2060", escaped, flags=re.IGNORECASE)


def error_text(error: InputError) -> str:
    """Markdown."""
    details = {k: plain(v) if isinstance(v, str) else v for k, v in error.details.items()}
    return t(f"error.{error.code}", **details)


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
