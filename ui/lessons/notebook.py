"""A student's answers. Their browser keeps them, so they outlast a reload, a tab and the server."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import streamlit as st
from pydantic import Field, ValidationError

from engine.experiment import Section

KEY = "lesson_notebook"
STUDENT = "student"  # the entry whose note is the student's name
LONGEST_NOTE = 1_000
MOST_ENTRIES = 1_000

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


class Entry(Section):
    """An answer is a number, or the position of an option. A skipped question has none."""

    done: bool = False
    answer: float | None = None
    right_answer: float | None = None  # as the engine gave it
    note: str = Field(default="", max_length=LONGEST_NOTE)


def is_loaded() -> bool:
    return "lesson_entries" in st.session_state


def entry(key: str) -> Entry:
    return st.session_state.get("lesson_entries", {}).get(key, Entry())


def write(key: str, **fields: Any) -> None:
    new = Entry(**entry(key).model_dump() | fields)
    if is_loaded() and new != entry(key):
        st.session_state["lesson_entries"][key] = new
        # Only this tab's own changes are sent, so that it cannot undo another tab's.
        st.session_state.setdefault("lesson_changes", {})[key] = new.model_dump()


def clear() -> None:
    for key in list(st.session_state.get("lesson_entries", ())):
        write(key, **Entry().model_dump())


def mount(step: str | None) -> None:
    """When `step` changes, the browser also scrolls back to the top of its card."""
    changes = st.session_state.get("lesson_changes", {})
    st.components.v2.component(KEY, js=_SCRIPT)(
        key=KEY,
        data={"loaded": is_loaded(), "changes": changes, "step": step},
        on_stored_change=_load,
    )


def _load() -> None:
    stored, entries = st.session_state[KEY].get("stored") or {}, {}
    for key, fields in list(stored.get("entries", {}).items())[:MOST_ENTRIES]:
        with suppress(ValidationError):
            entries[key] = Entry.model_validate(fields)
    st.session_state.setdefault("lesson_entries", entries)
