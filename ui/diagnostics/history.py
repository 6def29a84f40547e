"""Apply. The shell's Undo takes it back."""

from collections.abc import Collection
from functools import partial
from typing import Any

import streamlit as st

from engine.advice.judge.cross_validation import CrossValidation
from engine.errors import InputError
from engine.experiment import Experiment
from thetalab.words import t

from ..display.phrases import differences
from ..session import state


def apply(new: Experiment) -> None:
    try:
        state.use(new)
    except InputError as error:
        state.report(error)


def apply_button(
    key: str,
    cv: CrossValidation,
    new: Experiment,
    label: str | None = None,
    named: Collection[str] | None = (),
    **options: Any,
) -> None:
    """Sets `new` as `cv` trained it. Lists each change not `named` already; None means all are."""
    new = cv.as_trained(new)
    with st.container(gap=None, width=options.get("width", "content")):
        st.button(
            label or t("control.apply.label"),
            key=f"apply_{key}",
            help=t("control.apply.help"),
            on_click=partial(apply, new),
            disabled=new == state.experiment(),
            **options,
        )
        if named is not None and (more := differences(state.experiment(), new, named)):
            st.caption(t("control.apply.also" if named else "control.apply.sets", changes=more))
