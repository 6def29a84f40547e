"""A component for markup whose parts can be clicked: the diagram, and the row of steps."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

_SCRIPT, _STYLE = (Path(__file__).with_suffix(s).read_text("utf-8") for s in (".js", ".css"))


def show(key: str, markup: str, on_pick: Callable[[Any], None]) -> None:
    """`on_pick` gets the JSON in the clicked element's data-pick. `markup` must be escaped."""
    st.components.v2.component("backprop_clickable", js=_SCRIPT, css=_STYLE)(
        key=key,
        data=markup,
        on_pick_change=lambda: on_pick(st.session_state[key]["pick"]["value"]),
    )
