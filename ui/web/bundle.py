"""The sources of a browser component."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st

from ..core import palette

SHARED = Path(__file__).parent
KIT = (SHARED / "text.js", SHARED / "plot.js")


def component(name: str, folder: Path) -> Callable[..., object]:
    """What mounts the scripts, styles and markup in `folder`, with the plotting kit."""
    js, css, html = sources(folder)
    return st.components.v2.component(name, js=js, css=css, html=html)


@cache
def sources(folder: Path) -> tuple[str, str, str | None]:
    js, css, html = (sorted(folder.rglob(f"*.{kind}")) for kind in ("js", "css", "html"))
    return script(*KIT, *js), style(*css), _joined(*html) or None


def style(*sheets: Path) -> str:
    return palette.CSS_VARIABLES + _joined(SHARED / "controls.css", *sheets)


def _joined(*files: Path) -> str:
    return "\n".join(file.read_text("utf-8") for file in files)


@cache
def script(*modules: Path) -> str:
    """An inline component is one module, so the files are joined and their imports dropped.

    It travels with every rerun, so indentation and whole-line comments go too.
    """
    return re.sub(r"^import [^;]*;$|^ *(//.*\n)?", "", _joined(*modules), flags=re.MULTILINE)
