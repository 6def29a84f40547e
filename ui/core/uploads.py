"""A box to drop a file on, worded in the visitor's language."""

import json
from collections.abc import Callable

import streamlit as st

from .text import t


def uploader(key: str, on_file: Callable[[str, bytes], object], label: str | None = None) -> None:
    """`on_file` is called once for each upload, with the file's name and content."""

    def received() -> None:
        if file := st.session_state[key]:
            with st.spinner(t("data.reading")):
                on_file(file.name, file.getvalue())

    hint, choose = (
        json.dumps(t(f"data.{word}"), ensure_ascii=False) for word in ("drop", "choose")
    )
    st.html(f"<style>.st-key-{key} {{ --drop: {hint}; --choose: {choose} }}</style>")  # see app.css
    st.file_uploader(
        label or t(f"control.{key}.label"),
        key=key,
        help=t(f"control.{key}.help"),
        on_change=received,
    )
