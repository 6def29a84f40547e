"""A component for markup whose parts can be clicked: the diagram, and the row of steps."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from ..display.text import section
from ..web import components


def show(key: str, markup: str, on_pick: Callable[[Any], None]) -> None:
    """`on_pick` gets the JSON in the clicked element's data-pick. `markup` must be escaped."""
    components.component("backprop_clickable", "backprop/clickable.js", "backprop")(
        key=key,
        data={"markup": markup, "saveText": section("save")},
        on_pick_change=lambda: on_pick(st.session_state[key]["pick"]["value"]),
    )
