"""Mounts the live view, and carries messages between it and `protocol.Responder`."""

from pathlib import Path

import streamlit as st

from ..core import cpu_queue, current_run, logbook, state, streamlit_private, text
from ..sharing import link
from ..web import bundle
from . import wire
from .protocol import Responder

KEY = "player"
FOLDER = Path(__file__).parent
_PAGE_RUN = "page run"


def render() -> None:
    st.session_state["player_drawn_for"] = _PAGE_RUN
    _live_view()


def _page_state() -> tuple[object, ...]:
    return state.run_number(), state.experiment(), text.language()


@st.fragment
def _live_view() -> None:
    responder = st.session_state.setdefault("player_responder", Responder())
    drawn_for, before = st.session_state["player_drawn_for"], _page_state()
    epochs = state.experiment().training.epochs  # the sidebar shows it too
    # Streamlit may send a click together with a pull, and then rerun nothing but this fragment.
    if drawn_for not in (_PAGE_RUN, before):
        st.rerun()
    with cpu_queue.CpuSlot(cpu_queue.FRAMES):
        needs_page = responder.receive((st.session_state.get(KEY) or {}).get("request"))
        has_changed = _page_state() != before
        needs_page |= state.experiment().training.epochs != epochs and not responder.is_mid_drag
        # What this run has drawn above, such as the link in an open menu, is already out of date.
        if needs_page or (has_changed and drawn_for == _PAGE_RUN):
            st.rerun()
        st.session_state["player_drawn_for"] = _page_state()
        message = responder.answer()
    if "words" in message:
        message["plotly"] = streamlit_private.plotly_address()
        message["whileRerunning"] = streamlit_private.WHILE_RERUNNING
    mount = bundle.component("thetalab_player", FOLDER)
    mount(key=KEY, data=wire.pack(message), on_request_change=_ignore)
    if has_changed:
        st.session_state["player_is_unsynced"] = True
    if responder.is_mid_drag:  # a whole drag is one step to undo, one address and one attempt
        return
    if st.session_state.pop("player_is_unsynced", False):
        link.sync()
    logbook.keep_up()
    if not current_run.recording().is_playing:
        logbook.ATTEMPTS.send("player")


def _ignore() -> None:
    """Streamlit keeps a component's state only if it has a callback."""
