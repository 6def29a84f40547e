"""What a page keeps back while a lesson waits for the student's prediction.

Pictures and raw figures stay. Verdicts, hints, cures, "best" marks and Apply buttons ask `held()`.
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


def hold(everything: bool, parts: Collection[Spoiler] = ()) -> None:
    """Once in each run, before the page."""
    HELD.set((everything, parts))
    _IS_NOTED.set(False)


def held(part: Spoiler | None = None) -> bool:
    everything, parts = HELD.get()
    return everything or part in parts


def note() -> None:
    """In place of a verdict. A page says it once."""
    if not _IS_NOTED.get():
        _IS_NOTED.set(True)
        st.caption(f":material/visibility_off: {t('lessons.held')}")
