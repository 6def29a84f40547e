"""Entries that the visitor's browser keeps, so they outlast a reload, a tab and the server."""

import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st

from .visitor import Slot

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


@dataclass
class _Copy:
    """What one session knows of a store. Its own changes are numbered by `at`."""

    visit: str = field(default_factory=lambda: secrets.token_hex(6))
    stored: dict[str, Any] | None = None
    changes: dict[str, dict[str, Any]] = field(default_factory=dict)
    at: int = 0
    mounted_at: int = 0
    reports: int = 0
    is_asked: bool = False


COPIES = Slot(dict[str, _Copy])


@dataclass(frozen=True)
class BrowserStore:
    """One JSON object in localStorage, under "thetalab.<name>". The oldest past `most` are dropped.

    An empty store is never reported, unless a page `waits` until it `is_loaded`, or does `ask`.
    """

    name: str
    most: int
    waits: bool = False

    def is_loaded(self) -> bool:
        return self._copy.stored is not None

    def entries(self) -> dict[str, Any]:
        """All the entries. They come from the browser, so check their form before use."""
        changed = {key: change["value"] for key, change in self._copy.changes.items()}
        merged = (self._copy.stored or {}) | changed
        return {key: value for key, value in merged.items() if value is not None}

    def write(self, key: str, value: Any) -> None:
        """Set an entry, or remove it with None. The next `mount` or `send` tells the browser."""
        self._copy.at += 1
        self._copy.changes[key] = {"at": self._copy.at, "value": value}

    def mount(self) -> None:
        """Call it in every full run, at the same place. A move would remount the page below."""
        # Every message from the browser repeats a component's state, so a new key drops a report.
        self._draw(f"store_{self.name}_{self._copy.reports}", listens=True)
        self._copy.mounted_at = self._copy.at

    def send(self, place: str) -> None:
        """Send what was written since `mount`. Call it at the end of a page or a fragment."""
        if self._copy.at > self._copy.mounted_at:
            self._draw(f"store_{self.name}_{place}", listens=False)

    def ask(self) -> None:
        """Ask the browser to report even an empty store. Call it at most once in a run."""
        if not self.is_loaded():
            self._copy.is_asked = True
            self._draw(f"store_{self.name}_asked", listens=True)

    def _draw(self, key: str, listens: bool) -> None:
        copy = self._copy
        data = {"visit": copy.visit, "changes": copy.changes, "at": copy.at} | vars(self)
        data["waits"] = self.waits or copy.is_asked
        st.components.v2.component("thetalab_store", js=_SCRIPT)(
            key=key,
            data=data | {"loaded": self.is_loaded(), "listens": listens},
            on_stored_change=lambda: self._load(st.session_state[key]["stored"]),
        )

    @property
    def _copy(self) -> _Copy:
        return COPIES.get().setdefault(self.name, _Copy())

    def _load(self, report: dict[str, Any] | None) -> None:
        """Take the browser's report, and stop sending the changes that it has already made."""
        if report:
            copy = self._copy
            copy.reports += 1
            copy.stored = dict(list(report["entries"].items())[-self.most :])
            copy.changes = {k: c for k, c in copy.changes.items() if c["at"] > report["at"]}
