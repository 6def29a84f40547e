"""The "Save and share" menu."""

import streamlit as st

from .. import state
from . import link


def render() -> None:
    st.code(f"{st.context.url}?s={link.encode(state.experiment())}", language=None)
