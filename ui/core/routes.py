"""The pages and their addresses."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import Page

from .text import t

ROOT = Path(__file__).resolve().parents[2]
NAMES = (
    "playground",
    "learning_curves",
    "bias_variance",
    "diagnose",
    "mistakes",
    "data",
    "report",
    "gradient_descent",
    "neurons",
    "backpropagation",
    "lessons",
)


def file(name: str) -> Path:
    """What `st.page_link` and `st.switch_page` take.

    A file is named as its route, or a fresh server would answer a deep link with "Page not found".
    """
    return ROOT / "pages" / f"{name.replace('_', '-')}.py"


def pages() -> list[Page]:
    return [
        st.Page(
            file(name),
            title=t(f"page.{name}"),
            url_path=file(name).stem,
            default=name == "playground",
        )
        for name in NAMES
    ]
