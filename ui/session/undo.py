"""One undo for every change of experiment or data. It brings back the trained run too."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import streamlit as st

from engine.experiment import Experiment
from engine.files.tables.source import OwnData
from thetalab.words import t

from ..display.controls import Controls
from ..server.footprint import buffers
from . import current_run, own_data, state

MOST_MOMENTS = 50
MOST_BYTES = 24_000_000  # besides the moment last left, which is kept whatever its size


class Moment(NamedTuple):
    experiment: Experiment
    own: OwnData | None
    run: Any


@dataclass
class Timeline:
    """Moments go by names, which the address bar carries so that Back can find them."""

    names: list[str] = field(default_factory=lambda: [""])  # oldest first
    now: str = ""
    left: dict[str, Moment] = field(default_factory=dict)  # in the order in which they were left
    sizes: dict[str, dict[int, int]] = field(default_factory=dict)
    controls: dict[str, tuple[Controls, Controls]] = field(default_factory=dict)  # before, after
    is_settled: bool = False  # until then, further changes belong to the same action

    def neighbour(self, step: int) -> str | None:
        at = self.names.index(self.now) + step
        return self.names[at] if 0 <= at < len(self.names) else None

    def forget(self, names: Iterable[str]) -> None:
        for name in list(names):
            self.names.remove(name)
            del self.left[name], self.sizes[name]
            self.controls.pop(name, None)


def now() -> str:
    return _timeline().now


def settle() -> None:
    """The visitor's action is over, so the next change is another step."""
    _timeline().is_settled = True


def can_step(step: int) -> bool:
    return _timeline().neighbour(step) is not None


def take_step(step: int) -> None:
    """For callbacks: −1 undoes and 1 redoes."""
    timeline = _timeline()
    if (name := timeline.neighbour(step)) is None:
        st.toast(t("shell.no_step"))
        return
    if both := timeline.controls.get(name if step > 0 else timeline.now):
        both[step > 0].use()
    go_to(name)


def use_with_change(new: Controls) -> None:
    """Set a page's controls as part of the change just made, so that its Undo takes them back."""
    _timeline().controls[now()] = new.current(), new
    new.use()


def go_to(name: str) -> bool:
    """False if no moment of that name is kept."""
    timeline = _timeline()
    if name == timeline.now or name not in timeline.left:
        return name == timeline.now
    experiment, own, run = timeline.left.pop(name)
    del timeline.sizes[name]
    _leave_for(name)
    state.put_back(experiment, own.encoded.dataset if own else None)
    if own and own is not own_data.loaded():
        own_data.adopt(own)
    own_data.discard_draft()
    current_run.put_back(run)
    return True


def begin(name: str) -> None:
    """Start a moment, in place of any that could be redone. The changes that follow make it."""
    timeline = _timeline()
    timeline.forget(timeline.names[timeline.names.index(timeline.now) + 1 :])
    timeline.names.append(name)
    _leave_for(name)


def _before_change() -> None:
    if _timeline().is_settled:
        begin(secrets.token_hex(3))


def _leave_for(name: str) -> None:
    timeline = _timeline()
    old, timeline.now = timeline.now, name
    is_whole = timeline.is_settled and not state.lacks_data()
    timeline.is_settled = False
    if not is_whole:  # it was never on screen
        timeline.names.remove(old)
        return
    timeline.left[old] = Moment(state.experiment(), own_data.loaded(), current_run.keep())
    timeline.sizes[old] = buffers(timeline.left[old])
    while len(timeline.left) > MOST_MOMENTS or _extra_bytes(timeline, old) > MOST_BYTES:
        timeline.forget([next(iter(timeline.left))])


def _extra_bytes(timeline: Timeline, last: str) -> int:
    """Data that several moments share counts once."""
    held = {key: size for sizes in timeline.sizes.values() for key, size in sizes.items()}
    return sum(held.values()) - sum(timeline.sizes[last].values())


def _timeline() -> Timeline:
    return st.session_state.setdefault("timeline", Timeline())


state.before_change = _before_change
