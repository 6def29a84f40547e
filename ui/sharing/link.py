"""The experiment and the controls in the address bar, so that a reload or a link restores them."""

from collections.abc import Iterable

import streamlit as st

from engine.errors import InputError
from engine.experiment import Experiment
from engine.files.export import link
from engine.files.export.document import DataRecord
from engine.files.export.saved import looks_saved

from ..core import controls, own_data, presets, state, widgets
from ..core.text import error_text, plain, t
from ..core.uploads import uploader
from . import files


def encode(experiment: Experiment) -> str:
    return link.pack(experiment)


def current() -> tuple[str, link.Carries]:
    """Worked out again only when the experiment or the data changes, not on every run."""
    experiment, mine = state.experiment(), own_data.in_use()
    made_from = experiment, mine and mine.source
    remembered = st.session_state.get("link")
    if remembered is None or remembered[0] != made_from:
        remembered = st.session_state["link"] = made_from, link.fullest(experiment, mine)
    return remembered[1]


def read_once(kinds: Iterable[type[controls.Controls]]) -> None:
    """On a visit's first run."""
    if "link_read" not in st.session_state:
        st.session_state["link_read"] = True
        query = st.query_params.to_dict()
        for kind in kinds:
            kind.follow(query)
        if token := query.get("s"):
            _follow(token)


def sync() -> None:
    controls.show_in_address()
    token = st.session_state["link_awaits"][0] if awaits_data() else current()[0]
    if st.query_params.get("s") != token:
        st.query_params["s"] = token


def awaits_data() -> bool:
    is_missing = state.experiment().data.name == "own" and state.own_data() is None
    return is_missing and "link_awaits" in st.session_state


def _follow(token: str) -> None:
    try:
        experiment, record, data = link.unpack(token)
        files.put_to_use(experiment, data)
    except InputError as error:
        state.report(error)
    else:
        st.session_state["link_awaits"] = token, record


def ask_for_data() -> None:
    """In place of the page, since no page can show anything without the data."""
    record: DataRecord | None = st.session_state["link_awaits"][1]

    def receive(name: str, content: bytes) -> None:
        if record is None or looks_saved(content):
            files.open_saved_file(name, content)
            return
        try:
            files.put_to_use(state.experiment(), record.load(content))
        except InputError as error:
            state.report(error)

    with st.container(width=640):
        st.subheader(t("sharing.asks.title"), anchor=False)
        name = plain(record.name) if record else ""
        st.markdown(t("sharing.asks.file", name=name) if record else t("sharing.asks.saved"))
        uploader("link_file", receive, name or t("control.open_file.label"))
        if problem := state.take_problem():
            st.error(error_text(problem), icon=":material/error:")
        widgets.button("link_skip", _carry_on_without)


def _carry_on_without() -> None:
    try:
        state.switch_data(presets.OPENING.data.name)
    except InputError:  # the link's settings do not suit the opening data
        state.use(presets.OPENING)
