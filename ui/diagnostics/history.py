"""Apply and Undo."""

from functools import partial
from typing import Any

import streamlit as st

from engine.errors import InputError
from engine.experiment import Experiment

from ..core import state, widgets
from ..core.text import t

MOST_STEPS = 20


def apply(new: Experiment) -> None:
    before = state.experiment()
    try:
        state.use(new)
    except InputError as error:
        state.report(error)
    else:
        st.session_state["applied"] = [*_steps(), (before, new)][-MOST_STEPS:]


def apply_button(key: str, new: Experiment, label: str | None = None, **options: Any) -> None:
    st.button(
        label or t("control.apply.label"),
        key=f"apply_{key}",
        help=t("control.apply.help"),
        on_click=partial(apply, new),
        disabled=new == state.experiment(),
        **options,
    )


def undo_button() -> None:
    """Offered only while the experiment is as Apply left it, so no later edit can be lost."""
    can_undo = bool(_steps()) and _steps()[-1][1] == state.experiment()
    widgets.button("undo_apply", _undo, disabled=not can_undo, icon=":material/undo:")


def _undo() -> None:
    try:
        if _steps():
            state.use(_steps().pop()[0])
    except InputError as error:
        state.report(error)


def _steps() -> list[tuple[Experiment, Experiment]]:
    return st.session_state.get("applied", [])
