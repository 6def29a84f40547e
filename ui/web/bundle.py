"""The sources of a browser component."""

import re
from functools import cache
from pathlib import Path

import streamlit


@cache
def script(*modules: Path) -> str:
    """An inline component is one module, so the files are joined and their imports dropped.

    It travels with every rerun, so indentation and whole-line comments go too.
    """
    joined = "\n".join(file.read_text("utf-8") for file in modules)
    return re.sub(r"^import [^;]*;$|^ *(//.*\n)?", "", joined, flags=re.MULTILINE)


@cache
def plotly_address() -> str | None:
    """Where Streamlit serves its copy of Plotly. The name is not public, so a test guards it."""
    served = Path(streamlit.__file__).parent / "static"
    files = served.glob("static/js/PlotlyChart.*.js")
    return next((file.relative_to(served).as_posix() for file in files), None)
