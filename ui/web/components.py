"""The sources of a browser component."""

import json
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st

from thetalab.figures import palette

SHARED = Path(__file__).parent
KIT = tuple(SHARED / f"{name}.js" for name in ("text", "plot", "snapshot", "save"))
APART = ("worker", "offline", "line")  # folders that a component has only what it imports from
_IMPORT = re.compile(r'^import [^;]* from "([^"]+)";$', re.MULTILINE)
_TEXT_IMPORT = re.compile(r'^import (\w+) from "([^"]+)" with \{ type: "text" \};$', re.MULTILINE)


def component(name: str, folder: Path) -> Callable[..., object]:
    """What mounts the scripts, styles and markup in `folder`, with the plotting kit."""
    js, css, html = sources(folder)
    return st.components.v2.component(name, js=js, css=css, html=html)


@cache
def sources(folder: Path) -> tuple[str, str, str | None]:
    files = sorted(file for file in folder.rglob("*.*") if file.parent.name not in APART)
    js, css, html = ([f for f in files if f.suffix == kind] for kind in (".js", ".css", ".html"))
    modules = (one.resolve() for file in (*KIT, *js) for one in with_imports(file))
    return script(*dict.fromkeys(modules)), style(*css), _joined(*html) or None


def style(*sheets: Path) -> str:
    return palette.CSS_VARIABLES + _joined(SHARED / "controls.css", *sheets)


def _joined(*files: Path) -> str:
    return "\n".join(file.read_text("utf-8") for file in files)


@cache
def script(*modules: Path) -> str:
    """An inline component is one module, so the files are joined and their imports dropped.

    It travels with every rerun, so indentation and whole-line comments go too. A module that is
    imported as text is a worker's, and becomes a string that holds all it needs.
    """
    return "\n".join(map(_inlined, modules))


def with_imports(module: Path) -> list[Path]:
    """The module, after all that it imports."""
    names = _IMPORT.findall(module.read_text("utf-8"))
    needed = [file for name in names for file in with_imports((module.parent / name).resolve())]
    return [*dict.fromkeys(needed), module]


def _inlined(module: Path) -> str:
    def worker(match: re.Match[str]) -> str:
        # A classic script, because a page opened from disk may not start a module as a worker.
        source = script(*with_imports((module.parent / match[2]).resolve()))
        source = '"use strict";\n' + re.sub(r"^export ", "", source, flags=re.MULTILINE)
        return f"const {match[1]} = {json.dumps(source, ensure_ascii=False)};"

    source = _TEXT_IMPORT.sub(worker, module.read_text("utf-8"))
    return re.sub(r"^import [^;]*;$|^ *(//.*\n)?", "", source, flags=re.MULTILINE)
