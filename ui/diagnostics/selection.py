"""Choose, refit and unseal; and what choosing on the test set would have cost."""

from functools import partial

import pandas as pd
import streamlit as st

from engine.data.splits import split_rows
from engine.diagnostics import selection, time_estimates
from engine.diagnostics.cross_validation import CrossValidation
from engine.diagnostics.curves import Curve
from engine.diagnostics.parameters import Parameter, usual_values, with_value

from ..core import plotting, state, widgets
from ..core.text import t
from . import complexity, header, jobs
from .bias_variance_charts import optimism_chart
from .wording import amount, download, setting


def render() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        parameter = header.parameter_control()
        scheme = widgets.remembered(
            st.segmented_control,
            "selection_scheme",
            selection.SCHEMES[0],
            required=True,
            disabled=state.dataset().given_split is not None,
            **widgets.named("selection_scheme", selection.SCHEMES),
        )
    whole = header.cv(selection.with_scheme(state.experiment(), scheme))
    cv = selection.folds_to_choose_on(whole, scheme)
    if jobs.show(*complexity.sweep(cv, parameter), partial(_draw, cv, parameter)):
        _optimism(whole, parameter)


def _draw(cv: CrossValidation, parameter: Parameter, curve: Curve) -> None:
    left, right = st.columns((3, 2), gap="medium")
    with left:
        reading = complexity.show_curve(cv, parameter, cv.measure, curve)
        download(curve.table, "model_selection")
    if reading is None:
        return
    with right, st.container(border=True):
        train, held_out = cv.folds[0]
        st.markdown(
            t(
                "selection.choose_folds" if len(cv.folds) > 1 else "selection.choose",
                setting=setting(parameter, reading.best),
                train=len(train),
                held_out=len(held_out),
                folds=len(cv.folds),
                rows=len(cv.rows),
            )
        )
        complexity.apply_best(header.cv(), parameter, reading.best)
        st.markdown(t("selection.refit"))
        label = t("control.selection_refit.label", rows=len(cv.rows))
        refit = widgets.remembered(st.toggle, "selection_refit", True, label=label)
        chosen = with_value(cv.experiment, parameter, reading.best)
        _test_set(jobs.Job(selection.unseal, cv.of(chosen), (chosen, refit)))


def _test_set(job: jobs.Job[selection.Unsealed]) -> None:
    def unseal() -> None:
        st.session_state["unsealed"] = job.identity
        state.count_look_at_test()

    cv, measure = job.cv, job.cv.measure
    rows = len(split_rows(cv.dataset, cv.experiment.split).test)
    if rows == 0:
        st.markdown(t("error.no_test_rows"))
        return
    st.markdown(t("selection.test", rows=rows))
    if st.session_state.get("unsealed") == job.identity:
        error, trained_on = job.run()
        low, high = (amount(bound, measure) for bound in error.interval())
        score = amount(error.value, measure)
        key = "fit.diverged" if pd.isna(error.value) else f"selection.score_{measure}"
        st.markdown(t(key, score=score, low=low, high=high, rows=trained_on))
    else:
        widgets.button("unseal_test", unseal, icon=":material/lock_open:")
    looks = state.looks_at_test()
    if looks > 1:
        st.warning(t("selection.many_looks", looks=looks), icon=":material/visibility:")
    else:
        st.caption(t("selection.one_look" if looks else "selection.no_looks"))


def _optimism(cv: CrossValidation, parameter: Parameter) -> None:
    def draw(table: pd.DataFrame) -> None:
        if table.empty:
            st.warning(t("complexity.no_best"), icon=":material/warning:")
            return
        peeked, untouched = table.peeked.mean(), table.untouched.mean()
        words = t(
            "optimism.flatters" if peeked < untouched else "optimism.harmless",
            splits=len(table),
            peeked=amount(peeked, cv.measure),
            untouched=amount(untouched, cv.measure),
            share=(table.peeked < table.untouched).mean(),
        )
        plotting.show(optimism_chart(table, cv.measure), "optimism", words)
        st.caption(t("optimism.method", sets=selection.TRAINING_SETS, deals=selection.DEALS))
        download(table, "optimism")

    st.subheader(t("optimism.title"), anchor=False)
    if len(cv.rows) < selection.FEWEST_ROWS:
        st.info(t("error.too_few_to_resplit", limit=selection.FEWEST_ROWS))
        return
    values = usual_values(cv, parameter)
    job = jobs.Job(selection.optimism, complexity.regardless_of(cv, parameter), (parameter, values))
    jobs.show(job, time_estimates.of_values(cv, parameter, values, selection.TRAINING_SETS), draw)
