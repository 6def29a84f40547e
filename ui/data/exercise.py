"""The tab for the course's exercises, which is there only with an exercise's data."""

import streamlit as st

from engine.course.exercises import recognise

from ..controls.data import DataControls
from ..display import parts
from ..jobs import trained
from ..session import state
from .course import printout, setting_up, weights


def render() -> None:
    exercise = recognise(state.dataset())
    assert exercise  # the page offers this tab only with an exercise's data
    setting_up.offer(exercise)
    with st.container():
        weights.status()
        setting_up.train_if_asked()
    with st.container(horizontal=True, vertical_alignment="center"):
        run = trained.model("data_train")
        if run is not None:
            parts.desk_only(DataControls.draw)(st.toggle, "course_digits")
    if run is not None:
        printout.render(exercise, run, DataControls.current().course_digits)
