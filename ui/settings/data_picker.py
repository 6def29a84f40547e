"""Data sets as a grid of thumbnails."""

from pathlib import Path
from typing import get_args

import streamlit as st

from engine.data.real import CREDITS
from engine.errors import InputError
from engine.experiment import DataName

from ..core import routes, state
from ..core.text import t

THUMBNAILS = Path(__file__).with_name("thumbnails.css")


def render() -> None:
    current = state.experiment().data.name
    st.html(THUMBNAILS)
    with st.container(horizontal=True, gap="xxsmall", key="data_picker"):
        for name in get_args(DataName):
            about = t(f"data_set.{name}.about")
            if name in CREDITS:
                about += " " + t("data_set.credit", credit=CREDITS[name])
            needs_upload = name == "own" and state.own_data() is None
            clicked = st.button(
                t(f"data_set.{name}.name"),
                key=f"pick_{name}",
                help=about,
                type="primary" if name == current else "secondary",
                on_click=None if needs_upload else _pick,
                args=(name,),
            )
            if clicked and needs_upload:
                st.switch_page(routes.file("data"))


def _pick(name: str) -> None:
    try:
        state.switch_data(name)
    except InputError as error:
        state.report(error)
