"""A warning above the predictions or the formula of a failed run, with its cause and its cure."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from engine.training.run import Run

from ..display import parts
from ..session import state
from . import failures


@contextmanager
def if_failed(run: Run) -> Iterator[None]:
    """Trying the cures takes a moment, so what is inside is drawn first."""
    place = st.container()
    yield
    with place:
        _explain(run)


@parts.verdict
def _explain(run: Run) -> None:
    notice, cure = failures.explained_notice(run, state.experiment().training.epochs)
    if notice:
        st.warning(notice["text"], icon=":material/warning:")
    if notice and cure:
        st.button(notice["label"], key="data_cure", on_click=state.use, args=(cure,))
