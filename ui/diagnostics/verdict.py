"""The verdict and its evidence, with the remedies beside and below it."""

import pandas as pd
import streamlit as st

from engine.diagnostics import effort
from engine.diagnostics.diagnosis import FEWEST_ROWS, Diagnosis, diagnose_study
from engine.diagnostics.study import Study

from .. import names
from ..charts import style
from ..charts.diagnosis import evidence, evidence_chart
from ..text import plain, t
from . import header, jobs, remedies
from .wording import amount, download, gap, listed, sentences

MOST_NAMED_CLASSES = 5


def render() -> None:
    study = header.study()

    def draw(diagnosis: Diagnosis) -> None:
        left, right = st.columns((5, 6), gap="medium")
        with left:
            _banner(study, diagnosis)
            if not diagnosis.diverged_fits:
                _evidence(study, diagnosis)
        remedies.render(study, diagnosis, right)

    job = jobs.Job(diagnose_study, study, (header.given_baseline(),))
    jobs.show(job, effort.of_diagnosis(study), draw)


def _banner(study: Study, diagnosis: Diagnosis) -> None:
    verdict = diagnosis.verdict
    boxes = {"good_fit": st.success, "borderline": st.info, "diverged": st.error}
    heading, reason = t(f"verdict.{verdict}"), _reason(study, diagnosis)
    boxes.get(verdict, st.warning)(f"### {heading}\n{reason}")


def _reason(study: Study, diagnosis: Diagnosis) -> str:
    verdict = diagnosis.verdict
    if verdict == "diverged":
        return t("reason.diverged", count=diagnosis.diverged_fits, fits=len(study.folds))
    if verdict == "borderline":
        if len(study.rows) < FEWEST_ROWS:
            return t("reason.too_few", rows=len(study.rows))
        shares = [
            t("reason.share", verdict=t(f"verdict.{name}"), share=share)
            for name, share in diagnosis.support.items()
            if share >= 0.05
        ]
        return t("reason.borderline", shares=listed(shares))
    if verdict == "good_fit" and not diagnosis.baseline.is_known:
        return t("reason.no_better_found")
    retrained = diagnosis.retrained or diagnosis.train
    return t(
        f"reason.{verdict}",
        train=amount(diagnosis.train.value, study.measure),
        retrained=amount(retrained.value, study.measure),
    )


def _evidence(study: Study, diagnosis: Diagnosis) -> None:
    measure, baseline = study.measure, diagnosis.baseline
    words = t(
        "evidence.gaps",
        bias=amount(diagnosis.train.value - baseline.level.value, measure, signed=True),
        variance=amount(diagnosis.validation.value - diagnosis.train.value, measure, signed=True),
        bias_limit=gap(diagnosis.tolerance, measure),
        variance_limit=gap(2 * diagnosis.tolerance, measure),
    )
    style.show(evidence_chart(diagnosis, measure), "evidence", words)
    if caution := _caution(study, diagnosis):
        st.warning(caution, icon=":material/warning:")
    known = "known" if baseline.is_known else "unknown"
    st.caption(t(f"evidence.{known}", source=t(f"baseline.{baseline.source}")))
    rows = [(name, level.value, *level.interval()) for name, level, _ in evidence(diagnosis)]
    download(pd.DataFrame(rows, columns=["quantity", "value", "low", "high"]), "evidence")


def _caution(study: Study, diagnosis: Diagnosis) -> str:
    """What a low error can hide."""
    if diagnosis.verdict not in ("good_fit", "borderline"):
        return ""
    missed = [plain(names.label_name(study.experiment, c)) for c in diagnosis.missed_classes]
    shown = missed[:MOST_NAMED_CLASSES] + ["…"] * (len(missed) > MOST_NAMED_CLASSES)
    guesses = diagnosis.validation.value >= 0.95 * diagnosis.guessing > 0
    guessing = amount(diagnosis.guessing, study.measure)
    return sentences(
        t("evidence.missed", classes=listed(shown)) if missed else "",
        t(f"evidence.guessing_{study.dataset.task}", error=guessing) if guesses else "",
    )
