"""The visitor's one current model: the playground's run at its playhead. Also the pinned run."""

from typing import Any, NamedTuple

import streamlit as st

from engine.errors import InputError
from engine.experiment import Experiment, PlacedPoint
from engine.training.pauses import pausing_with
from engine.training.run import Run

from ..server import cpu_queue
from . import state
from .live_run import LiveRun


class KeptRuns(NamedTuple):
    current: LiveRun | None
    pinned: LiveRun | None


def recording() -> LiveRun:
    """The run of `state.experiment()`. Only `carry_on` changes that without starting again."""
    current = _up_to_date()
    if current is None:
        current = _use(LiveRun(state.experiment(), state.dataset()))
    return current


def run_on_screen() -> Run:
    """The run at the playground's playhead: epoch 0 if it has not been played."""

    def pause() -> None:
        cpu_queue.give_way()
        state.stop_if_left()

    with cpu_queue.CpuSlot(), pausing_with(pause):
        return recording().run_at_playhead()


def carry_on(run: LiveRun) -> None:
    """Put a run that was made from the present one in its place, with its settings."""
    state.carry_on(run.experiment)
    _use(run)


def change_rates(learning_rate: float | None = None, l2: float | None = None) -> None:
    """From the playhead on. Beside a pinned run it starts again, to keep the comparison fair."""
    run = recording()
    learning_rate = (
        run.experiment.training.learning_rate if learning_rate is None else learning_rate
    )
    l2 = run.experiment.model.l2 if l2 is None else l2
    carry_on(run.with_rates(learning_rate, l2, afresh=pinned() is not None))


def change_points(points: tuple[PlacedPoint, ...]) -> None:
    """A network is trained again as far as it was, and a pinned run gets the same points."""
    old, kept = recording(), pinned()

    def moved(run: LiveRun) -> Experiment:
        afresh = {} if run.experiment.model.hidden else {"earlier": (), "edits": ()}
        return run.experiment.changed(data={"points": points}, training=afresh)

    state.use(moved(old))
    new = recording()
    if old.experiment.model.hidden:
        new.opens_at = old.playhead
    if kept:
        st.session_state["pinned"] = new if kept is old else LiveRun(moved(kept), state.dataset())


def change_scoring(**scoring: Any) -> None:
    """For callbacks: a new `measure` or `threshold`. The run keeps its weights and its playhead."""
    run = recording()
    try:
        new = run.experiment.changed(scoring=scoring)
    except InputError as error:
        state.report(error)
        return
    if new != run.experiment:
        carry_on(run.rescored(new))


def restore(run: Run) -> None:
    """Make a trained run of the present experiment the current model, and hold the player there."""
    recording().restore(run)
    cue(False)


def pinned() -> LiveRun | None:
    """Scores on other rows cannot be compared, so a pin ends with its data or its split."""
    kept: LiveRun | None = st.session_state.get("pinned")
    if kept and (
        kept.trainer.dataset.fingerprint != state.dataset().fingerprint
        or kept.experiment.split != state.experiment().split
    ):
        kept = st.session_state["pinned"] = None
    return kept


def pin(on: bool) -> None:
    st.session_state["pinned"] = recording() if on else None


def cue(playing: bool) -> None:
    """Have the player start, or hold, when it is next given a run."""
    st.session_state["player_cue"] = playing


def take_cue() -> bool | None:
    return st.session_state.pop("player_cue", None)


def keep() -> KeptRuns:
    """The trained run, its playhead and its pin, for `put_back`. Call it before the change.

    It trains and copies nothing: a change of settings leaves the old run as it was.
    """
    return KeptRuns(_up_to_date(), st.session_state.get("pinned"))


def put_back(kept: KeptRuns) -> None:
    """Call it once `state` holds the experiment and the data that `keep` was called with."""
    current = kept.current and _use(kept.current.renewed())
    st.session_state["pinned"] = current if kept.pinned is kept.current else kept.pinned
    cue(False)


def _up_to_date() -> LiveRun | None:
    number, current = st.session_state.get("recording", (None, None))
    is_current = number == state.run_number() and current.experiment == state.experiment()
    return current if is_current else None


def _use(run: LiveRun) -> LiveRun:
    st.session_state["recording"] = state.run_number(), run
    return run
