"""A component for markup whose parts can be clicked: the diagram, and the row of steps."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from ..display.text import section
from ..web import components

_SCRIPT = components.script(*components.with_imports(Path(__file__).with_suffix(".js")))
_STYLE = components.style(Path(__file__).with_suffix(".css"))


def show(key: str, markup: str, on_pick: Callable[[Any], None]) -> None:
    """`on_pick` gets the JSON in the clicked element's data-pick. `markup` must be escaped."""
    st.components.v2.component("backprop_clickable", js=_SCRIPT, css=_STYLE)(
        key=key,
        data={"markup": markup, "saveText": section("save")},
        on_pick_change=lambda: on_pick(st.session_state[key]["pick"]["value"]),
    )
