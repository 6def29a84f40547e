"""The kinds of part that a page is made of, and the one place that decides which of them show."""

from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

Role = Literal["next", "previous", "play", "arrows"]


def picture(name: str = "") -> DeltaGenerator:
    """A container for the page's main picture. If it holds a chart, the first one is the picture.

    `name` tells apart two that one run draws in turn, such as a preview and the result.
    """
    return st.container(key=f"main_picture_{name}")


def driven(role: Role, name: str) -> DeltaGenerator:
    """A container for the widget that a key works. A component's markup says `data-present`."""
    return st.container(key=f"present_{role}_{name}", width="content")
