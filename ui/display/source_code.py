"""The engine's own code for what is on screen, folded away."""

import inspect
import textwrap
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from thetalab.words import t

from . import parts


@parts.desk_only
def show(*definitions: Callable[..., Any]) -> None:
    fold = st.expander(
        t("algorithms.source"), key="source", icon=":material/code:", on_change="rerun"
    )
    if fold.open:
        fold.code("\n\n".join(map(_listing, definitions)))


@cache
def _listing(definition: Callable[..., Any]) -> str:
    path = definition.__module__.replace(".", "/")
    return f"# {path}.py\n{textwrap.dedent(inspect.getsource(definition))}"
