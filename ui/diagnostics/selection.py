"""Choose, refit and unseal; and what choosing on the test set would have cost."""

from functools import partial

import pandas as pd
import streamlit as st

from engine.data.splits import split_rows
from engine.diagnostics import effort, selection
from engine.diagnostics.curves import Curve
from engine.diagnostics.parameters import Parameter, usual_values, with_value
from engine.diagnostics.study import Study

from .. import state
from ..charts import style
from ..charts.bias_variance import optimism_chart
from ..controls import widgets
from ..text import t
from . import complexity, header, jobs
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
    whole = header.study(selection.with_scheme(state.experiment(), scheme))
    study = selection.choosing_study(whole, scheme)
    if jobs.show(*complexity.sweep(study, parameter), partial(_draw, study, parameter)):
        _optimism(whole, parameter)


def _draw(study: Study, parameter: Parameter, curve: Curve) -> None:
    left, right = st.columns((3, 2), gap="medium")
    with left:
        reading = complexity.show_curve(study, parameter, study.measure, curve)
        download(curve.table, "model_selection")
    if reading is None:
        return
    with right, st.container(border=True):
        train, held_out = study.folds[0]
        st.markdown(
            t(
                "selection.choose_folds" if len(study.folds) > 1 else "selection.choose",
                setting=setting(parameter, reading.best),
                train=len(train),
                held_out=len(held_out),
                folds=len(study.folds),
                rows=len(study.rows),
            )
        )
        complexity.apply_best(header.study(), parameter, reading.best)
        st.markdown(t("selection.refit"))
        label = t("control.selection_refit.label", rows=len(study.rows))
        refit = widgets.remembered(st.toggle, "selection_refit", True, label=label)
        chosen = with_value(study.experiment, parameter, reading.best)
        _test_set(jobs.Job(selection.unseal, study.of(chosen), (chosen, refit)))


def _test_set(job: jobs.Job[selection.Unsealed]) -> None:
    def unseal() -> None:
        st.session_state["unsealed"] = job.identity
        state.count_look_at_test()

    study, measure = job.study, job.study.measure
    rows = len(split_rows(study.dataset, study.experiment.split).test)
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


def _optimism(study: Study, parameter: Parameter) -> None:
    def draw(table: pd.DataFrame) -> None:
        if table.empty:
            st.warning(t("complexity.no_best"), icon=":material/warning:")
            return
        peeked, untouched = table.peeked.mean(), table.untouched.mean()
        words = t(
            "optimism.flatters" if peeked < untouched else "optimism.harmless",
            splits=len(table),
            peeked=amount(peeked, study.measure),
            untouched=amount(untouched, study.measure),
            share=(table.peeked < table.untouched).mean(),
        )
        style.show(optimism_chart(table, study.measure), "optimism", words)
        st.caption(t("optimism.method", sets=selection.TRAINING_SETS, deals=selection.DEALS))
        download(table, "optimism")

    st.subheader(t("optimism.title"), anchor=False)
    if len(study.rows) < selection.FEWEST_ROWS:
        st.info(t("error.too_few_to_resplit", limit=selection.FEWEST_ROWS))
        return
    values = usual_values(study, parameter)
    job = jobs.Job(
        selection.optimism, complexity.regardless_of(study, parameter), (parameter, values)
    )
    jobs.show(job, effort.of_values(study, parameter, values, selection.TRAINING_SETS), draw)
