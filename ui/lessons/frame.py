"""What a lesson adds around every page. The shell calls it."""

import json
from pathlib import Path

import streamlit as st

from ..core.text import t
from . import card, navigation, notebook

STYLE = Path(__file__).with_name("lessons.css")


def render(page: str) -> bool:
    """Whether the page may run.

    This takes the same slots in and out of a lesson, or the live view below would be remounted.
    """
    numbered = None if page == "lessons" else navigation.current()
    # A phone's sidebar covers the whole page, so there the card goes above the page.
    on_phone = "Mobi" in st.context.headers.get("User-Agent", "")
    slots = [
        pane.container(border=True, key="lesson_card", gap="xsmall")
        if numbered and used
        else pane.empty()
        for pane, used in ((st.sidebar, not on_phone), (st, on_phone))
    ]
    if numbered:
        with slots[on_phone]:
            card.render(numbered, page)
    if not (numbered or page == "lessons" or navigation.is_opening()):
        st.empty()
        return True
    notebook.mount(numbered and numbered.key)
    st.html(STYLE)
    if numbered is None:
        return not navigation.is_opening()

    waits = page == navigation.setup(numbered).page and navigation.holds_back(numbered)
    labels = {
        "--lesson-waits": t("lessons.waits") if waits else None,
        "--lesson-step": None if on_phone else t("lessons.tab", step=numbered.number),
    }
    rules = (f"{name}: {json.dumps(s, ensure_ascii=False)};" for name, s in labels.items() if s)
    st.html(f"<style>:root {{ {' '.join(rules)} }}</style>")
    if waits and page != "playground":  # whose first frame gives nothing away
        st.info(t("lessons.waits"), icon=":material/visibility_off:")
        return False
    return True
