"""What `check_data` finds in the data in use, shown with its fix beside whatever it undermines."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from engine import check_data
from engine.data.features import chosen_columns
from engine.data_checks.check import checks_for
from engine.data_checks.findings import DataFinding, DependentRows, RareClass, WildTestCells
from engine.files.tables.fixes import fixed
from thetalab.words import t

from ..display import parts
from ..display.text import plain
from ..display.widgets import fold
from ..server.cpu_queue import CpuSlot
from ..session import own_data, state
from ..session.visitor import Memo
from . import finding_words

MOST_SHOWN = 4
_MOST_IN_A_LINE = 2
_FOUND = Memo[list[DataFinding]]()


def found() -> list[DataFinding]:
    data, split = state.dataset(), state.experiment().split
    key = data.fingerprint, data.feature_names, data.target_name, split

    def check() -> list[DataFinding]:
        with CpuSlot():
            return check_data(data, split)

    findings, mine = _FOUND.get(key, check), own_data.in_use()
    if mine and not mine.encoded.split.name and (needed := mine.needed_splits()):
        findings = [DependentRows(needed[0].name or "", bool(needed[0].time)), *findings]
    return [one for one in findings if one.code == "rare_class" or not _is_drawn()]


def all_clear() -> str:
    checks = checks_for(state.dataset())
    return finding_words.all_clear([c for c in checks if c == "rare_class" or not _is_drawn()])


def _is_drawn() -> bool:
    """Then each point is where it was meant to be."""
    mine = own_data.in_use()
    return mine is not None and mine.source.origin == "drawn"


def standing(finding: DataFinding) -> str:
    """ "open", "accepted" by the user, "handled" by the settings, or in an "unused" input."""
    experiment, data, mine = state.experiment(), state.dataset(), own_data.in_use()
    if isinstance(finding, RareClass):
        is_tilted = (
            experiment.model.class_weights == "balanced" or experiment.scoring.threshold != 0.5
        )
        return "handled" if is_tilted and experiment.scoring.measure != "error" else "open"
    if mine and _identity(finding) in mine.source.recipe.accepted:
        return "accepted"
    if features := data.features_by_column.get(getattr(finding, "column", "")):
        used = chosen_columns(experiment.features, data.X.shape[1])
        return "unused" if set(used).isdisjoint(features) else "open"
    return "open"


def still_open(in_test: WildTestCells | None = None) -> list[DataFinding]:
    """`in_test` is what lies behind a test score that is shown."""
    extra = [in_test] if in_test and not _is_drawn() else []
    return [finding for finding in (*extra, *found()) if standing(finding) == "open"]


def as_text() -> list[str]:
    """For a written report: each finding and what became of it, then each fix. Not Markdown."""
    lines = [in_full(finding) for finding in found()] or [all_clear()]
    mine = own_data.in_use()
    return lines + [words for words, _ in (finding_words.changes(mine, str) if mine else [])]


def in_full(finding: DataFinding) -> str:
    return t(
        "finding.in_report",
        title=finding_words.title(finding, str),
        evidence=finding_words.evidence(finding, str),
        standing=t(f"finding.standing.{standing(finding)}"),
    )


def beside_verdict(place: str = "verdict", in_test: WildTestCells | None = None) -> None:
    """One line, if the data undermines the scores near it. `place` tells two on a page apart."""
    slot = st.empty()  # always there, so that what follows keeps its position
    if findings := parts.verdict(still_open)(in_test):
        with slot:
            in_a_line(findings, place)


def titles(findings: Sequence[DataFinding], quote: finding_words.Quote) -> str:
    named = [finding_words.title(finding, quote) for finding in findings[:_MOST_IN_A_LINE]]
    more = len(findings) - len(named)
    return " · ".join(named + [t("finding.more", count=more)] * (more > 0))


def badge(findings: Sequence[DataFinding]) -> str:
    return f":orange-badge[:material/warning: {t('finding.badge')}] {titles(findings, plain)}"


def in_a_line(findings: Sequence[DataFinding], place: str) -> None:
    key = f"findings_{place}"
    with st.container(key=key, horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(badge(findings), width="content")
        if box := fold(st.popover, key, t("finding.open"), type="tertiary"):
            with box, st.container(width=520):
                show(findings, place)


def show(findings: Sequence[DataFinding], place: str) -> None:
    """Each with its evidence and its fix. Fixing one makes room for the next."""
    for finding in findings[:MOST_SHOWN]:
        key = "-".join([place, *_identity(finding)])
        with st.container(border=True, gap="xsmall"):
            heading = f":orange[:material/warning:] **{finding_words.title(finding, plain)}**"
            st.markdown(f"{heading}  \n{finding_words.evidence(finding, plain)}")
            with st.container(horizontal=True, gap="xsmall"):
                if fix := _fix(finding):
                    label, explanation = finding_words.fix(finding)
                    st.button(label, f"fix-{key}", explanation, fix, type="primary")
                if own_data.in_use() and not isinstance(finding, RareClass):
                    label, explanation = t("finding.accept"), t("finding.accept_help")
                    st.button(label, f"accept-{key}", explanation, partial(accept, finding))
    if len(findings) > MOST_SHOWN:
        st.caption(t("finding.waiting", count=len(findings) - MOST_SHOWN))


def _fix(finding: DataFinding) -> Callable[[], None] | None:
    if isinstance(finding, RareClass):
        weights, measure = {"class_weights": "balanced"}, {"measure": "balanced_error"}
        return partial(state.change, model=weights, scoring=measure)

    data = state.dataset()

    def apply() -> None:
        mine = own_data.in_use()
        if mine and mine.encoded.dataset is data:  # a second click finds it gone
            own_data.use_or_report(fixed(mine, finding))

    return apply if own_data.in_use() else None


def accept(finding: DataFinding, is_fine: bool = True) -> None:
    if mine := own_data.in_use():
        others = [pair for pair in mine.source.recipe.accepted if pair != _identity(finding)]
        own_data.annotate(mine.source.changed(accepted=others + [_identity(finding)] * is_fine))


def _identity(finding: DataFinding) -> tuple[str, str]:
    return finding.code, getattr(finding, "column", "")
