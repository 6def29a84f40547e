"""Mounts the live view, and answers what it asks for.

The browser keeps two pieces of state. `request` asks for frames, and is sent again if no answer
comes. `action` reports a click that changes the experiment. Each is acted on once, however
many reruns see it.
"""

from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from engine import limits
from engine.errors import InputError
from engine.training.failures import cured

from ..core import compute, cpu_queue, current_run, state, test_looks, text
from ..core.live_run import Chunk, LiveRun
from ..core.streamlit_private import plotly_address
from ..sharing import link
from ..web import bundle
from . import scene, wire, wording

KEY = "player"
FOLDER = Path(__file__).parent
HEAD_START = 60  # epochs sent with a new run, so that Play and Step answer at once


def render() -> None:
    if current_run.awaits_branch() and current_run.pinned():
        state.change()  # a fair comparison starts both runs from the same weights
    _live_view(_page_state())


def _page_state() -> tuple[object, ...]:
    return state.run_number(), current_run.rates(), text.language()


@st.fragment
def _live_view(page_state: tuple[object, ...]) -> None:
    sent = st.session_state.get(KEY) or {}
    if action := _unseen(sent, "action"):
        try:
            _act(action)
        except InputError as error:
            state.report(error)
        st.rerun()
    # Streamlit may send a click together with a pull, and then rerun nothing but this fragment.
    if _page_state() != page_state:
        st.rerun()

    before = state.experiment()
    try:
        with cpu_queue.CpuSlot(cpu_queue.FRAMES):
            message = _message(sent.get("request") or {}, bool(_unseen(sent, "request")))
    except InputError as error:
        state.carry_on(current_run.recording().experiment)
        state.report(error)
        st.rerun()
    mount = bundle.component("thetalab_player", FOLDER)
    mount(key=KEY, data=wire.pack(message), on_request_change=_ignore, on_action_change=_ignore)
    if state.experiment() is not before:
        link.sync()


def _ignore() -> None:
    """Streamlit keeps a component's state only if it has a callback."""


def _unseen(sent: dict[str, Any], name: str) -> dict[str, Any] | None:
    value = sent.get(name)
    if not value or value == st.session_state.get(f"last_{name}"):
        return None
    st.session_state[f"last_{name}"] = value
    return value


def _act(action: dict[str, Any]) -> None:
    recording, value = current_run.recording(), action["value"]
    _move_playhead(recording, action)
    match action["kind"]:
        case "layers":
            state.change(model={"hidden": value})
        case "stop_at":
            state.carry_on(state.experiment().changed(training={"epochs": value}))
            recording.stop_at(value)
        case "pin":
            current_run.pin(value)
        case "cure":
            state.use(compute.cached(cured, state.experiment(), state.dataset(), cure=value))
        case "reveal":
            run = current_run.run_on_screen()
            test_looks.count()
            st.session_state["revealed"] = {
                "run": recording.id,
                "epoch": run.epoch,
                "score": wording.test_score(run),
                "looks": test_looks.looks().times,
            }


def _move_playhead(recording: LiveRun, sent: dict[str, Any]) -> None:
    if sent.get("run") == recording.id:
        recording.playhead = max(
            0, min(int(sent["playhead"]), recording.experiment.training.epochs)
        )


def _message(request: dict[str, Any], is_new: bool) -> dict[str, Any]:
    current, pinned = current_run.recording(), current_run.pinned()
    epochs = current.experiment.training.epochs
    if pinned and pinned.experiment.training.epochs != epochs:
        pinned.stop_at(epochs)
    if is_new:
        _move_playhead(current, request)
        if request["branch"] and request["run"] == current.id:
            current.branch(current.playhead, *current_run.rates())
            state.carry_on(current.experiment)
            st.session_state.pop("revealed", None)

    in_this_language = request.get("language") == text.language()
    runs = {}
    for recording in filter(None, {current, pinned}):
        other = (pinned if recording is current else current) or current
        part: dict[str, Any] = {"chunks": []}
        runs[recording.id] = part
        if recording.id not in request.get("has", ()) or not in_this_language:
            part["scene"] = scene.describe(recording.trainer)
            part["playhead"] = recording.playhead
            part["chunks"].append(_chunk(recording, recording.everything()))
            if recording.playhead == 0:
                part["chunks"].append(_chunk(recording, recording.pull(0, HEAD_START)))
        if is_new and (pull := request["pulls"].get(recording.id)):
            part["chunks"].append(_chunk(recording, recording.pull(**pull)))
        part |= _schedule(recording)
        part["differences"] = wording.differences(recording.experiment, other.experiment)

    message = {
        "answers": request["id"] if is_new else None,
        "language": text.language(),
        "current": current.id,
        "pinned": pinned.id if pinned else None,
        "runs": runs,
        "stopAt": epochs,
        "awaitsBranch": current_run.awaits_branch(),
        "hasTest": len(current.trainer.split.test) > 0,
        "revealed": st.session_state.get("revealed"),
    }
    if (playing := current_run.take_cue()) is not None:  # a lesson starts or holds the run
        message["playing"] = playing
    return message if in_this_language else message | _constants()


def _chunk(recording: LiveRun, chunk: Chunk) -> dict[str, Any]:
    return {
        "after": chunk.after,
        "epochs": [frame.epoch for frame in chunk.frames],
        "weights": np.array([frame.theta for frame in chunk.frames]),
        "scores": np.array(chunk.scores.tolist()),
        "trends": chunk.trends,
        "confusions": scene.confusions(recording.trainer, chunk.frames),
        "failure": wording.failure_notice(chunk.failure),
    }


def _schedule(recording: LiveRun) -> dict[str, Any]:
    training, l2 = recording.experiment.training, recording.experiment.model.l2
    phases = [[phase.until, phase.learning_rate, phase.l2] for phase in training.earlier]
    return {
        "phases": [*phases, [limits.MAX_EPOCHS + 1, training.learning_rate, l2]],
        "end": recording.end,
    }


def _constants() -> dict[str, Any]:
    return {
        "words": text.section("player") | text.section("part"),
        "plotly": plotly_address(),
        "limits": {
            "layers": limits.MAX_HIDDEN_LAYERS,
            "units": limits.MAX_UNITS,
            "epochs": limits.MAX_EPOCHS,
        },
    }
