"""A box to drop a file on, worded in the visitor's language."""

import json
from collections.abc import Callable

import streamlit as st

from .text import t

# Streamlit's own words are English only, so they are hidden and ours are drawn in their place.
_STYLE = """<style>
.st-key-{key} [data-testid="stFileUploaderDropzoneInstructions"] > *,
.st-key-{key} [data-testid="stBaseButton-secondary"] p {{ display: none }}
.st-key-{key} [data-testid="stFileUploaderDropzoneInstructions"]::after {{
  content: {hint}; font-size: 0.85rem; opacity: 0.7 }}
.st-key-{key} [data-testid="stBaseButton-secondary"]::after {{ content: {choose} }}
</style>"""


def uploader(key: str, on_file: Callable[[str, bytes], object], label: str | None = None) -> None:
    """`on_file` is called once for each upload, with the file's name and content."""

    def received() -> None:
        if file := st.session_state[key]:
            with st.spinner(t("data.reading")):
                on_file(file.name, file.getvalue())

    hint, choose = (
        json.dumps(t(f"data.{word}"), ensure_ascii=False) for word in ("drop", "choose")
    )
    st.html(_STYLE.format(key=key, hint=hint, choose=choose))
    st.file_uploader(
        label or t(f"control.{key}.label"),
        key=key,
        help=t(f"control.{key}.help"),
        on_change=received,
    )
