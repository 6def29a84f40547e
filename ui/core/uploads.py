"""A box to drop a file on, worded in the visitor's language."""

import json
from collections.abc import Callable
from functools import partial

import streamlit as st

from .text import t


def uploader(key: str, on_file: Callable[[str, bytes], object], label: str | None = None) -> None:
    """`on_file` gets each upload's name and content, and gets them again if it is interrupted."""

    def received() -> None:
        if file := st.session_state[key]:
            st.session_state["upload_in_hand"] = partial(on_file, file.name, file.getvalue())
            finish()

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


def finish() -> None:
    """A click stops the run that is reading a file, so the shell has the next run take it up."""
    if take_in := st.session_state.get("upload_in_hand"):
        try:
            with st.spinner(t("data.reading")):
                take_in()
        except Exception:  # which Streamlit's way of stopping a run is not
            st.session_state.pop("upload_in_hand", None)
            raise
        st.session_state.pop("upload_in_hand", None)
