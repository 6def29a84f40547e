"""The playground's first line: what this is, and the way into the first lesson."""

import streamlit as st

from thetalab.words import t

from ..display import parts
from ..display.widgets import button
from ..settings import data_picker
from . import navigation


def render() -> None:
    """This is one container even when empty, so that the live view below is not remounted."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="welcome"):
        data_picker.menu()
        if navigation.current() is None:
            _invitation()


@parts.desk_only
def _invitation() -> None:
    st.markdown(t("welcome.about"), width="stretch")
    button("first_lesson", navigation.begin, icon=":material/school:")
