"""The visitor's language, and users' text made safe to show. The words are in `thetalab/words`."""

import re
from functools import cache

import streamlit as st

from engine.errors import InputError
from thetalab.words import catalogue, language, t

from ..session.visitor import session

LANGUAGES = {"en": "English", "zh": "中文"}


def set_language(code: str) -> None:
    session().language = code


def settle_language(afresh: bool) -> None:
    """A new visit takes the link's language, or else the browser's."""
    if afresh or session().language is None:
        wanted = st.query_params.get("lang") or st.context.locale or "en"
        set_language("zh" if wanted.lower().startswith("zh") else "en")


def section(prefix: str) -> dict[str, str]:
    """All of one table, with its placeholders unfilled, for JavaScript."""
    return dict(_section(language(), f"{prefix}."))


@cache
def _section(language: str, start: str) -> dict[str, str]:
    sentences = catalogue(language).items()
    return {key.removeprefix(start): words for key, words in sentences if key.startswith(start)}


def plain(text: object) -> str:
    """Users' text, made safe for anything that Streamlit reads as Markdown, labels included."""
    # An underscore inside a word means nothing, and a screen reader would speak its backslash.
    signs = r"(?!(?<=[a-zA-Z0-9])_[a-zA-Z0-9])([!-/:-@\[-`{-~])"
    escaped = re.sub(signs, r"\\\1", " ".join(str(text).split()))
    # Links, emoji and icons are found after escapes are undone, so a word joiner breaks them up.
    return re.sub(r"(:|@|(?<=www)\\\.)", "\\1\u2060", escaped, flags=re.IGNORECASE)


def error_text(error: InputError) -> str:
    """Markdown."""
    details = {k: plain(v) if isinstance(v, str) else v for k, v in error.details.items()}
    return t(f"error.{error.code}", **details)
