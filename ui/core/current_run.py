"""The visitor's run in the playground, and the one pinned beside it."""

import streamlit as st

from engine.arrays import Array
from engine.training.run import Run

from . import state
from .cpu_queue import CpuSlot
from .live_run import LiveRun


def recording() -> LiveRun:
    """The present run. Any change of settings, other than a mid-run one, starts a new one."""
    number, current = st.session_state.get("recording", (None, None))
    if number != state.run_number():
        current = LiveRun(state.experiment(), state.dataset())
        st.session_state["recording"] = state.run_number(), current
    return current


def rates() -> tuple[float, float]:
    """The α and λ that the controls show."""
    return state.experiment().training.learning_rate, state.experiment().model.l2


def awaits_branch() -> bool:
    """α or λ has changed, and the browser has yet to say which frame was on screen."""
    recorded = recording().experiment
    return rates() != (recorded.training.learning_rate, recorded.model.l2)


def pinned() -> LiveRun | None:
    kept: LiveRun | None = st.session_state.get("pinned")
    if kept and kept.experiment.data.name != state.experiment().data.name:
        kept = st.session_state["pinned"] = None
    return kept


def pin(on: bool) -> None:
    st.session_state["pinned"] = recording() if on else None


def cue(playing: bool) -> None:
    """Have the player start, or hold, when it is next drawn."""
    st.session_state["player_cue"] = playing


def take_cue() -> bool | None:
    return st.session_state.pop("player_cue", None)


def run_on_screen() -> Run:
    """The run at the playground's playhead: epoch 0 if it has not been played."""
    with CpuSlot() as slot:
        return recording().run_at_playhead(slot.give_way)


def restore(theta: Array, scores: Array) -> None:
    """Show saved weights (unrolled) and their `Run.scores`. Call it after `state.use`."""
    recording().restore(theta, scores)


def keep() -> LiveRun | None:
    number, current = st.session_state.get("recording", (None, None))
    return current if number == state.run_number() else None


def put_back(kept: LiveRun | None) -> None:
    if kept:
        st.session_state["recording"] = state.run_number(), kept
