"""The experiment and the controls in the address bar, so that a reload or a link restores them."""

from collections.abc import Iterable

import streamlit as st

from engine.errors import InputError
from engine.experiment import Experiment
from engine.export import link
from engine.export.document import DataRecord
from engine.export.saved import looks_saved
from engine.files.tables.source import OwnData
from thetalab.words import language, t

from ..display import controls, widgets
from ..display.text import error_text, plain
from ..display.uploads import uploader
from ..server.streamlit_private import came_by_history
from ..session import own_data, presets, state, undo
from . import files

MOMENT = "at"  # names a moment of this visit, for Back and Forward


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


def read(kinds: Iterable[type[controls.Controls]]) -> None:
    """Follow the address on a visit's first run, and after Back or Forward."""
    is_first, query = "link_opened" not in st.session_state, st.query_params.to_dict()
    if not (is_first or came_by_history()):
        return
    for kind in kinds:
        kind.follow(query, afresh=not is_first)
    moment = query.get(MOMENT, "")[:16]
    is_kept = undo.go_to(moment)
    if not is_kept:
        undo.begin(moment)
    if is_first or not is_kept:
        if token := query.get("s"):
            _follow(token)
        elif not is_first:
            state.use(presets.OPENING)
    st.session_state["link_opened"] = is_first and not state.has_problem()


def sync() -> None:
    """Show the present state in the address, which ends one action of the visitor's."""
    undo.settle()
    # The address of arrival leads here already. Another would leave Back a step that does nothing.
    if st.session_state.get("link_opened"):
        st.session_state["link_opened"] = False
        return
    token = st.session_state["link_awaits"][0] if awaits_data() else current()[0]
    controls.show_in_address(lang=language(), s=token, **{MOMENT: undo.now()})


def awaits_data() -> bool:
    return state.lacks_data() and "link_awaits" in st.session_state


def _follow(token: str) -> None:
    try:
        experiment, record, data = link.unpack(token)
        if experiment.data.name == "own" and data is None:
            data = _from_loaded_file(record)
            if data is None:
                state.drop_own_data()  # it is not what the link was made from
        files.put_to_use(experiment, data)
    except InputError as error:
        state.report(error)
    else:
        st.session_state["link_awaits"] = token, record


def _from_loaded_file(record: DataRecord | None) -> OwnData | None:
    mine = own_data.loaded()
    if record and mine and mine.source.fingerprint == record.sha256:
        return record.load(mine.source.content)
    return None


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
        widgets.button("link_skip", state.leave_own_data)
