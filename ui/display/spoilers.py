"""What a page keeps back while a lesson waits for the student's prediction.

Pages do not ask here. They mark their verdicts, and `parts.py` asks.
"""

from collections.abc import Collection
from typing import Literal

import streamlit as st

from thetalab.words import t

from ..session.visitor import Slot

# What a step can also `hide` after its own answer, because a later step asks about it.
Spoiler = Literal["epsilon_curve", "bug_names", "test_score", "optimism", "best_threshold"]
HELD = Slot[tuple[bool, Collection[Spoiler]]](lambda: (False, ()))
_IS_NOTED = Slot(bool)


def hold(everything: bool, topics: Collection[Spoiler] = ()) -> None:
    """The lesson calls this once in each run, before the page is drawn."""
    HELD.set((everything, topics))
    _IS_NOTED.set(False)


def held(topic: Spoiler | None = None) -> bool:
    everything, topics = HELD.get()
    return everything or topic in topics


def note() -> None:
    """Say, once on a page, that a verdict is waiting for the prediction."""
    if not _IS_NOTED.get():
        _IS_NOTED.set(True)
        st.caption(f":material/visibility_off: {t('lessons.held')}")
