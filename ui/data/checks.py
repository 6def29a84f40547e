"""The checks on the data in use: what they found, and what has been done about it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from thetalab.words import t

from ..display import parts
from ..display.text import plain
from ..notices import finding_words, findings
from ..session import own_data


def render() -> None:
    with st.container(gap="xsmall"):
        _findings()


@parts.verdict
def _findings() -> None:
    still_open = findings.still_open()
    findings.show(still_open[:1], "data")  # more would push the chart off the screen
    if still_open[1:]:
        findings.in_a_line(still_open[1:], "data")
    if not findings.found():
        st.caption(f":material/check_circle: {findings.all_clear()}")
    _settled()


def _settled() -> None:
    mine = own_data.in_use()
    for finding in findings.found():
        if (standing := findings.standing(finding)) != "open":
            title = finding_words.title(finding, plain)
            words = t("finding.settled", title=title, standing=t(f"finding.standing.{standing}"))
            is_accepted = standing == "accepted"
            _line(words, partial(findings.accept, finding, False) if is_accepted else None)
    if mine:
        for words, choices in finding_words.changes(mine, plain):
            _line(words, partial(own_data.use_or_report, mine.source.changed(**choices)))


def _line(words: str, take_back: Callable[[], None] | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption(f":material/check: {words}", width="content")
        if take_back:
            label, key = t("finding.take_back"), f"take_back-{words}"
            st.button(label, key, on_click=take_back, type="tertiary", icon=":material/undo:")
