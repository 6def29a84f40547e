"""What a lesson adds around every page. The shell calls it."""

import json
from pathlib import Path

import streamlit as st

from ..text import t
from . import card, notebook, stage

STYLE = Path(__file__).with_name("lessons.css")


def render(page: str) -> bool:
    """Whether the page may run.

    This takes the same slots in and out of a lesson, or the live view below would be remounted.
    """
    place = None if page == "lessons" else stage.current()
    # A phone's sidebar covers the whole page, so there the card goes above the page.
    on_phone = "Mobi" in st.context.headers.get("User-Agent", "")
    slots = [
        pane.container(border=True, key="lesson_card", gap="xsmall")
        if place and used
        else pane.empty()
        for pane, used in ((st.sidebar, not on_phone), (st, on_phone))
    ]
    if place:
        with slots[on_phone]:
            card.render(place, page)
    if not (place or page == "lessons" or stage.is_opening()):
        st.empty()
        return True
    notebook.mount(place and place.key)
    st.html(STYLE)
    if place is None:
        return not stage.is_opening()

    waits = page == stage.setup(place).page and stage.holds_back(place)
    labels = {
        "--lesson-waits": t("lessons.waits") if waits else None,
        "--lesson-step": None if on_phone else t("lessons.tab", step=place.number),
    }
    rules = (f"{name}: {json.dumps(s, ensure_ascii=False)};" for name, s in labels.items() if s)
    st.html(f"<style>:root {{ {' '.join(rules)} }}</style>")
    if waits and page != "playground":  # whose first frame gives nothing away
        st.info(t("lessons.waits"), icon=":material/visibility_off:")
        return False
    return True
