"""Which model predictions, formulas and exports use."""

import streamlit as st

from engine.diagnostics import time_estimates
from engine.training.run import Run, train

from . import compute, current_run, state, widgets
from .text import t

QUICK_SECONDS = 2


def model(button_key: str) -> Run | None:
    """The playground's model if it has been played, or else one trained to the last epoch.

    Long training waits for a click, and until then this is None.
    """
    if current_run.recording().playhead > 0:
        run = current_run.run_on_screen()
        st.caption(t("data.model.played", epoch=run.epoch))
    else:
        experiment, data = state.experiment(), state.dataset()
        is_quick = time_estimates.of_training(experiment, data).seconds < QUICK_SECONDS
        if not (is_quick or compute.is_cached(train, experiment, data)):
            offer = st.empty()
            with offer.container():
                st.caption(t("data.model.waits", epochs=experiment.training.epochs, rows=len(data)))
                if not widgets.button(button_key, type="primary"):
                    return None
            offer.empty()
        run = compute.cached(train, experiment, data)
        st.caption(t("data.model.trained", epoch=run.epoch))
    if run.status == "diverged":
        st.warning(t("data.model.diverged"))
    return run
