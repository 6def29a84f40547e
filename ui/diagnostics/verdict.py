"""The verdict and its evidence, with the remedies beside and below it."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.advice import time_estimates
from engine.advice.judge.cross_validation import CrossValidation
from engine.advice.verdict.diagnosis import (
    FEWEST_ROWS,
    SURE_ENOUGH,
    Diagnosis,
    diagnose_folds,
    diverged_as_set,
)
from engine.advice.verdict.ranking import best_attempt
from thetalab.figures.verdict import evidence, evidence_chart

from ..core import names, plotting, presenting, spoilers
from ..core.measurements import Measurements, code
from ..core.text import plain, t
from . import jobs, remedies
from .controls import DiagnosticControls
from .view import DiagnosticView, errors
from .wording import amount, download, gap, listed, sentences

MOST_NAMED_CLASSES = 5


class WhatNext(DiagnosticView):
    def job(self) -> jobs.Job[Diagnosis]:
        given = self.controls.baseline(self.data, self.cv.measure)
        return jobs.Job(diagnose_folds, self.cv, (given,))

    def diverged_as_set(self) -> int:
        """Training to convergence must not hide that the experiment's own settings diverge."""
        return jobs.Job(diverged_as_set, self.cv).run() if self.cv.replaces_training else 0

    def measurements(self) -> Measurements:
        diagnosis = self.job().run()
        attempts = remedies.job(self.cv, diagnosis).run()
        best = best_attempt(attempts)
        verdict = "diverged" if self.diverged_as_set() else diagnosis.verdict
        codes = {"verdict": verdict, "best_remedy": best.remedy if best else "none"}
        codes |= {attempt.remedy: attempt.finding for attempt in attempts}
        return {name: code(word) for name, word in codes.items()} | errors(
            self.cv.measure,
            baseline=diagnosis.baseline.level.value,
            train=diagnosis.train.value,
            validation=diagnosis.validation.value,
            retrained=(diagnosis.retrained or diagnosis.train).value,
            **{f"with_{attempt.remedy}": attempt.error for attempt in attempts},
        )


def render() -> None:
    view = WhatNext(*DiagnosticControls.on_screen())
    cv = view.cv

    def draw(diagnosis: Diagnosis) -> None:
        if spoilers.held():
            if not diagnosis.diverged_fits:
                _evidence(cv, diagnosis)
            spoilers.note()
            return
        left, right = st.columns((5, 6), gap="medium")
        with right if presenting.is_on() else left:
            _banner(cv, diagnosis, view.diverged_as_set())
        with left:
            if not diagnosis.diverged_fits:
                _evidence(cv, diagnosis, right if presenting.is_on() else None)
        remedies.render(cv, diagnosis, right)

    jobs.show(view.job(), time_estimates.of_diagnosis(cv), draw)


def _banner(cv: CrossValidation, diagnosis: Diagnosis, diverged: int) -> None:
    if diverged:
        reason = t("convergence.diverged", count=diverged, fits=len(cv.folds))
        st.error(f"### {t('verdict.diverged')}\n{reason}")
        return
    verdict = diagnosis.verdict
    boxes = {"good_fit": st.success, "borderline": st.info, "diverged": st.error}
    heading, reason = t(f"verdict.{verdict}"), _reason(cv, diagnosis)
    if verdict == "borderline" and diagnosis.wild_targets and len(cv.rows) >= FEWEST_ROWS:
        heading = t("verdict.data_first")
    elif cv.replaces_training:
        heading = t("convergence.verdict", verdict=heading)
    boxes.get(verdict, st.warning)(f"### {heading}\n{reason}")


def _reason(cv: CrossValidation, diagnosis: Diagnosis) -> str:
    verdict = diagnosis.verdict
    if verdict == "diverged":
        return t("reason.diverged", count=diagnosis.diverged_fits, fits=len(cv.folds))
    guessing = t(f"guessing.{_guess(cv)}", error=amount(diagnosis.guessing, cv.measure))
    if verdict == "no_signal":
        found = "no_signal_known" if diagnosis.baseline.is_known else "no_signal"
        return t(f"reason.{found}", guessing=guessing)
    if verdict == "high_bias" and cv.slights_the_rare:
        return t("reason.slights_the_rare")
    if verdict == "borderline":
        if len(cv.rows) < FEWEST_ROWS:
            return t("reason.too_few", rows=len(cv.rows))
        if wild := diagnosis.wild_targets:
            return t("reason.wild_targets", count=wild.rows, rows=len(cv.rows), share=wild.share)
        if diagnosis.only_guesses and next(iter(diagnosis.support)) == "good_fit":
            return t("reason.only_guesses", guessing=guessing)
        if diagnosis.support.get("good_fit", 0) >= SURE_ENOUGH:
            return t("reason.may_hide_a_gap", rows=len(cv.rows))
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
        train=amount(diagnosis.train.value, cv.measure),
        retrained=amount(retrained.value, cv.measure),
    )


def _guess(cv: CrossValidation) -> str:
    if cv.measure == "f1" and len(cv.dataset.classes) == 2:
        return "positive"
    return "commonest" if cv.dataset.is_classification else "mean"


def _gaps(diagnosis: Diagnosis) -> str:
    measure, limits = diagnosis.measure, diagnosis.limits
    baseline, train = diagnosis.baseline.level.value, diagnosis.train.value
    validation = diagnosis.validation.value
    if diagnosis.wild_targets:
        return t("evidence.wild_targets")
    if diagnosis.verdict == "no_signal":
        return t("evidence.no_signal")
    words = t(
        "evidence.gaps",
        bias=amount(train - baseline, measure, signed=True),
        variance=amount(validation - train, measure, signed=True),
        bias_limit=gap(limits.bias, measure),
        variance_limit=gap(limits.variance, measure),
    )
    passes_alone = train - baseline <= limits.bias and validation - train <= limits.variance
    if passes_alone and validation - baseline > limits.both:
        together = amount(validation - baseline, measure, signed=True)
        limit = gap(limits.both, measure)
        return sentences(words, t("evidence.together", gap=together, limit=limit))
    return words


def _evidence(
    cv: CrossValidation, diagnosis: Diagnosis, beside: DeltaGenerator | None = None
) -> None:
    baseline = diagnosis.baseline
    telling = not spoilers.held()
    plotting.show(
        evidence_chart(diagnosis, telling), "evidence", _gaps(diagnosis), beside, main=True
    )
    if caution := _caution(cv, diagnosis):
        st.warning(caution, icon=":material/warning:")
    source = t(f"baseline.{baseline.source}")
    if baseline.is_known:
        st.caption(t("evidence.known", source=source))
    else:
        st.caption(t("evidence.unknown"), help=t("evidence.source", source=source))
    rows = [
        (name, level.value, *level.interval()) for name, level, _ in evidence(diagnosis, telling)
    ]
    download(pd.DataFrame(rows, columns=["quantity", "value", "low", "high"]), "evidence")


def _caution(cv: CrossValidation, diagnosis: Diagnosis) -> str:
    """What a low error can hide."""
    if spoilers.held() or diagnosis.verdict not in ("good_fit", "borderline", "no_signal"):
        return ""
    missed = [plain(names.label_name(cv.experiment, c)) for c in diagnosis.missed_classes]
    shown = missed[:MOST_NAMED_CLASSES] + ["…"] * (len(missed) > MOST_NAMED_CLASSES)
    counts = cv.dataset.class_counts
    flatters = cv.measure == "error" and 2 * counts.min() < counts.max()
    return sentences(
        t("evidence.missed", classes=listed(shown)) if missed else "",
        t("evidence.judge_otherwise") if flatters and (missed or diagnosis.only_guesses) else "",
    )
