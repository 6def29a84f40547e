"""The engine's notes, and the names of own data, in words."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.files.tables.options import Note
from engine.files.tables.source import Source

from ..core.text import plain, t

# These may mean that something was misread. The others only say what was done.
_WARNINGS = (
    "stray_words", "other_mark", "ambiguous_mark", "long_rows", "short_rows",
    "lookalike_labels", "mixed_column", "new_category", "stray_dates",
    "date_as_years", "target_id", "target_row_number", "target_date", "target_free_text",
)  # fmt: skip
_MOST_IN_VIEW = 5


def source_name(source: Source) -> str:
    """Markdown."""
    return plain(source.name) if source.origin == "file" else t(f"data.origin.{source.origin}")


def note_text(note: Note) -> str:
    """Markdown."""
    details = {k: plain(v[:200]) if isinstance(v, str) else v for k, v in note.details.items()}
    return t(f"note.{note.code}", **details)


def show_notes(notes: Sequence[Note], warnings: DeltaGenerator | None = None) -> None:
    """`warnings` is a more prominent place for the notes that may mean a misreading."""
    targets = [note.details["column"] for note in notes if note.code == "no_target"]
    sentences = {  # in the target, a word for missing costs rows and perhaps a whole class
        note_text(note): note.code in _WARNINGS
        or (note.code == "missing_word" and note.details["column"] in targets)
        for note in notes
    }
    for box, is_warning in (((warnings or st).warning, True), (st.info, False)):
        lines = [f"- {text}" for text, kind in sentences.items() if kind == is_warning]
        if lines:
            box("\n".join(lines[:_MOST_IN_VIEW]) if lines[1:] else lines[0].removeprefix("- "))
        if more := lines[_MOST_IN_VIEW:]:
            st.expander(t("data.more_notes", count=len(more))).markdown("\n".join(more))
