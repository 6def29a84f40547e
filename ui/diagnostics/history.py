"""Apply. The shell's Undo takes it back."""

from functools import partial
from typing import Any

import streamlit as st

from engine.errors import InputError
from engine.experiment import Experiment

from ..core import state
from ..core.text import t


def apply(new: Experiment) -> None:
    try:
        state.use(new)
    except InputError as error:
        state.report(error)


def apply_button(key: str, new: Experiment, label: str | None = None, **options: Any) -> None:
    st.button(
        label or t("control.apply.label"),
        key=f"apply_{key}",
        help=t("control.apply.help"),
        on_click=partial(apply, new),
        disabled=new == state.experiment(),
        **options,
    )
