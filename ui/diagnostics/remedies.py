"""The remedies, ranked by what each did to the cross-validation error."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.diagnostics import effort
from engine.diagnostics.diagnosis import Diagnosis
from engine.diagnostics.ranking import Attempt, try_remedies
from engine.diagnostics.remedies import REMEDIES
from engine.diagnostics.study import Study

from ..charts import style
from ..charts.diagnosis import FINDINGS, remedies_chart
from ..text import t
from . import history, jobs
from .wording import amount, differences, download, sentences

BADGES = {"helps": "blue", "stable": "blue", "hurts": "orange", "diverged": "red"}
COLUMNS = (4, 3, 5, 1.4)


def render(study: Study, diagnosis: Diagnosis, beside: DeltaGenerator) -> None:
    """The chart goes `beside` the verdict, and the full list below."""
    with beside:
        attempts = jobs.show(
            jobs.Job(try_remedies, study, (diagnosis,)),
            effort.of_remedies(study, diagnosis),
            lambda attempts: _overview(study, diagnosis, attempts),
        )
    if attempts:
        st.subheader(t("remedies.title"), anchor=False)
        for attempt in attempts:
            _row(study, attempt)
        st.caption(t("remedies.method"))
        download(_table(study, attempts), "remedies")


def _overview(study: Study, diagnosis: Diagnosis, attempts: list[Attempt]) -> None:
    best = next((a for a in attempts if a.finding in ("helps", "stable")), None)
    words = t("remedies.nothing_stable" if diagnosis.diverged_fits else "remedies.nothing_helps")
    if best and best.experiment:
        words = t(
            "remedies.best_stable" if diagnosis.diverged_fits else "remedies.best",
            remedy=t(f"remedy.{best.remedy}"),
            change=differences(study.experiment, best.experiment),
            before=amount(diagnosis.validation.value, study.measure),
            after=amount(best.error, study.measure),
        )
    if any(attempt.finding in FINDINGS for attempt in attempts):
        chart = remedies_chart(attempts, study.measure, diagnosis.validation.value)
        style.show(chart, "remedies", sentences(words, _against_textbook(attempts)))
    else:
        st.markdown(words)
    if best and best.experiment:
        label = t("control.apply.named", name=t(f"remedy.{best.remedy}"))
        history.apply_button("best", best.experiment, label, type="primary")


def _against_textbook(attempts: list[Attempt]) -> str:
    tried = [a for a in attempts if a.expected and a.finding not in ("not_tried", "estimate")]
    helped = sum(attempt.finding == "helps" for attempt in tried)
    return t("remedies.textbook", helped=helped, tried=len(tried)) if tried else ""


def _row(study: Study, attempt: Attempt) -> None:
    with st.container(border=True):
        name, textbook, measured, action = st.columns(COLUMNS, vertical_alignment="center")
    change = f"  \n:gray[{_change(study, attempt)}]" if attempt.experiment else ""
    name.markdown(f"**{t(f'remedy.{attempt.remedy}')}**{change}")
    textbook.markdown(_textbook(attempt))
    badge = f":{BADGES.get(attempt.finding, 'gray')}-badge[{t(f'finding.{attempt.finding}')}]"
    measured.markdown(f"{badge} {_result(study, attempt)}")
    if attempt.experiment:
        with action:
            history.apply_button(attempt.remedy, attempt.experiment, width="stretch")


def _change(study: Study, attempt: Attempt) -> str:
    if attempt.experiment is None:
        return ""
    change = differences(study.experiment, attempt.experiment)
    return t("remedies.better_of", change=change) if attempt.options > 1 else change


def _textbook(attempt: Attempt) -> str:
    cures = t(f"cures.{REMEDIES[attempt.remedy].cures}")
    return t("remedies.expected" if attempt.expected else "remedies.not_expected", cures=cures)


def _result(study: Study, attempt: Attempt) -> str:
    if attempt.obstacle:
        return t(f"obstacle.{attempt.obstacle}")
    change, low, high = (
        amount(value, study.measure, signed=True)
        for value in (attempt.change, attempt.low, attempt.high)
    )
    key = attempt.finding if attempt.finding in ("estimate", "stable", "diverged") else "measured"
    error = amount(attempt.error, study.measure)
    interval = f"  \n:gray[{t('result.interval', low=low, high=high)}]" if key == "measured" else ""
    return t(f"result.{key}", change=change, error=error) + interval


def _table(study: Study, attempts: list[Attempt]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "remedy": t(f"remedy.{attempt.remedy}"),
            "settings": _change(study, attempt),
            "textbook": _textbook(attempt),
            "finding": t(f"finding.{attempt.finding}"),
            f"validation_{study.measure}": attempt.error,
            "change": attempt.change,
            "low": attempt.low,
            "high": attempt.high,
            "reason": t(f"obstacle.{attempt.obstacle}") if attempt.obstacle else "",
        }
        for attempt in attempts
    )
