"""The remedies, ranked by what each did to the cross-validation error."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.advice import time_estimates
from engine.advice.curves.sweeps import column
from engine.advice.judge.cross_validation import CrossValidation
from engine.advice.verdict.diagnosis import AILMENTS, Diagnosis, try_remedies
from engine.advice.verdict.evidence import Evidence
from engine.advice.verdict.more_data import WILL_HELP
from engine.advice.verdict.ranking import Attempt
from engine.advice.verdict.remedies import REMEDIES, remedies_for
from engine.data.splits import split_rows
from thetalab.figures import names
from thetalab.figures.labels import amount, guess_words, held_out
from thetalab.figures.verdict import FINDINGS, remedies_chart, remedy_name
from thetalab.words import t

from ..display import parts, plotting
from ..display.phrases import differences, listed, sentences
from ..display.text import plain
from ..session import state
from . import applying, jobs
from .wording import download

BADGES = {"helps": "blue", "stable": "blue", "hurts": "orange", "diverged": "red"}
COLUMNS = (4, 3, 5, 1.4)
MOST_NAMED = 10
SUREST_BET = 0.99  # so that no bet is rounded up to a certainty


def job(cv: CrossValidation, evidence: Evidence) -> jobs.Job[Diagnosis]:
    return jobs.Job(try_remedies, cv, (evidence, tuple(remedies_for(cv, evidence))))


def render(cv: CrossValidation, evidence: Evidence, beside: DeltaGenerator) -> Diagnosis | None:
    """The chart goes `beside` the verdict, and the full list below."""
    with beside:
        expected = time_estimates.of_remedies(cv, evidence)
        diagnosis = jobs.show(job(cv, evidence), expected, partial(_overview, cv))
    if diagnosis:
        _full_list(cv, diagnosis)
    return diagnosis


@parts.desk_only
def _full_list(cv: CrossValidation, diagnosis: Diagnosis) -> None:
    st.subheader(t("remedies.title"), anchor=False)
    for attempt in diagnosis.attempts:
        _row(cv, attempt, _textbook(diagnosis, attempt))
    st.caption(t("remedies.method"))
    download(_table(cv, diagnosis), "remedies")


def _overview(cv: CrossValidation, diagnosis: Diagnosis) -> None:
    best, attempts = diagnosis.recommended, diagnosis.attempts
    words = _recommendation(cv, diagnosis, best)
    has_bars = any(attempt.finding in FINDINGS for attempt in attempts)
    if has_bars and (chart := parts.desk_only(remedies_chart)(diagnosis)):
        words = sentences(words, _unapplied(attempts), _against_textbook(diagnosis))
        plotting.show(chart, "remedies", words)
    else:
        st.markdown(words)
    if best and best.experiment:
        label = t("control.apply.named", name=remedy_name(best))
        doubtful = best.finding == "no_clear_change" or _learns_nothing(diagnosis, best)
        kind = "secondary" if doubtful else "primary"
        applying.apply_button("best", cv, best.experiment, label, named=None, type=kind)
    kept = _features_kept(cv, best) if best else ""
    if note := sentences(kept, _why_the_playground_differs(cv, diagnosis)):
        st.caption(note)


def _recommendation(cv: CrossValidation, diagnosis: Diagnosis, best: Attempt | None) -> str:
    guessing = guess_words(diagnosis.baseline.guess, cv.measure)
    if best is None or best.experiment is None:
        if diagnosis.is_too_few and not diagnosis.trial.diverged:
            return t("remedies.too_few")
        if diagnosis.wild_targets:
            return t("remedies.data_first")
        if diagnosis.verdict == "no_signal":
            return t("remedies.nothing_beats_guessing", guessing=guessing)
        return t(
            "remedies.nothing_stable" if diagnosis.trial.diverged else "remedies.nothing_helps"
        )
    key = {"stable": "best_stable", "helps": "best"}.get(best.finding, "best_bet")
    if _learns_nothing(diagnosis, best):
        key = "nearer_to_guessing"
    is_surprise = key == "best" and diagnosis.verdict in AILMENTS and not diagnosis.expects(best)
    words = t(
        f"remedies.{key}",
        guessing=guessing,
        remedy=remedy_name(best),
        change=differences(state.experiment(), best.experiment),
        error=held_out(cv, cv.measure),
        before=amount(diagnosis.validation.value, cv.measure),
        after=amount(best.error, cv.measure),
        chance=min(best.chance, SUREST_BET),
    )
    return sentences(words, t("remedies.against_textbook") * is_surprise)


def _learns_nothing(diagnosis: Diagnosis, best: Attempt) -> bool:
    if best.beats_guessing:
        return False
    return diagnosis.verdict == "no_signal" or best.finding == "no_clear_change"


def _features_kept(cv: CrossValidation, attempt: Attempt) -> str:
    """This is the one remedy whose score is not that of the settings which Apply gives."""
    kept = attempt.experiment and attempt.experiment.features.columns
    if attempt.remedy != "fewer_features" or not kept or kept == cv.experiment.features.columns:
        return ""
    every = names.feature_names(cv.experiment, cv.dataset)
    shown = [plain(every[j]) for j in kept[:MOST_NAMED]] + ["…"] * (len(kept) > MOST_NAMED)
    return t("remedies.kept", count=len(kept), all=len(every), names=listed(shown))


def _unapplied(attempts: Sequence[Attempt]) -> str:
    """More data has no Apply button unless it can be drawn, yet may be the best advice."""
    hopeful = any(a.prospect in WILL_HELP and not a.experiment for a in attempts)
    return t("remedies.collect_more") if hopeful else ""


def _why_the_playground_differs(cv: CrossValidation, diagnosis: Diagnosis) -> str:
    rows = len(split_rows(cv.dataset, cv.experiment.split).validation)
    if len(cv.folds) == 1 or not rows or diagnosis.trial.diverged:
        return ""
    words = t(
        "remedies.playground",
        folds=len(cv.folds),
        all=sum(len(fold.validation) for fold in cv.folds),
        rows=rows,
    )
    if cv.measure == "cost":
        return words
    now = diagnosis.validation
    ends = now._replace(rows=now.rows * rows / len(cv.rows)).interval()
    low, high = (amount(end, cv.measure) for end in ends)
    return sentences(words, t("remedies.playground_range", rows=rows, low=low, high=high))


def _against_textbook(diagnosis: Diagnosis) -> str:
    expected = filter(diagnosis.expects, diagnosis.attempts)
    tried = [attempt for attempt in expected if attempt.finding not in ("not_tried", "estimate")]
    helped = sum(attempt.finding == "helps" for attempt in tried)
    return t("remedies.textbook", helped=helped, tried=len(tried)) if tried else ""


def _row(cv: CrossValidation, attempt: Attempt, advice: str) -> None:
    with st.container(border=True):
        name, textbook, measured, action = st.columns(COLUMNS, vertical_alignment="center")
        if kept := _features_kept(cv, attempt):
            st.caption(kept)
    change = f"  \n:gray[{_change(cv, attempt)}]" if attempt.experiment else ""
    name.markdown(f"**{remedy_name(attempt)}**{change}")
    textbook.markdown(advice)
    badge = f":{BADGES.get(attempt.finding, 'gray')}-badge[{t(f'finding.{attempt.finding}')}]"
    measured.markdown(f"{badge} {_result(cv, attempt)}")
    if attempt.experiment:
        with action:
            applying.apply_button(
                attempt.remedy, cv, attempt.experiment, named=None, width="stretch"
            )


def _change(cv: CrossValidation, attempt: Attempt) -> str:
    if attempt.experiment is None:
        return ""
    change = differences(state.experiment(), attempt.experiment)
    count = attempt.options
    return t("remedies.better_of", change=change, count=count) if count > 1 else change


def _textbook(diagnosis: Diagnosis, attempt: Attempt) -> str:
    if attempt.drops_class_weights:
        return t("remedies.keep_weights")
    cures = t(f"cures.{REMEDIES[attempt.remedy].cures}")
    return t(
        "remedies.expected" if diagnosis.expects(attempt) else "remedies.not_expected", cures=cures
    )


def _result(cv: CrossValidation, attempt: Attempt) -> str:
    if attempt.obstacle:
        return t(f"obstacle.{attempt.obstacle}")
    change, low, high = (
        amount(value, cv.measure, signed=True)
        for value in (attempt.change, attempt.low, attempt.high)
    )
    key = attempt.finding if attempt.finding in ("estimate", "stable", "diverged") else "measured"
    error = amount(attempt.error, cv.measure)
    interval = f"  \n:gray[{t('result.interval', low=low, high=high)}]" if key == "measured" else ""
    if attempt.prospect:
        interval = f"  \n{t(f'prospect.{attempt.prospect}')}"
    return t(f"result.{key}", change=change, error=error) + interval


def _table(cv: CrossValidation, diagnosis: Diagnosis) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "remedy": remedy_name(attempt),
            "settings": _change(cv, attempt),
            "textbook": _textbook(diagnosis, attempt),
            "finding": t(f"finding.{attempt.finding}"),
            column("validation", cv.measure): attempt.error,
            "change": attempt.change,
            "low": attempt.low,
            "high": attempt.high,
            "reason": t(f"obstacle.{attempt.obstacle}") if attempt.obstacle else "",
        }
        for attempt in diagnosis.attempts
    )
