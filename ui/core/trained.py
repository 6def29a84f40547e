"""Which model predictions, formulas and exports use."""

import streamlit as st

from engine.data.dataset import Dataset
from engine.experiment import Experiment
from engine.training.run import Run, train
from engine.training.setup import network_for

from . import compute, current_run, state, widgets
from .text import t

# Multiplications, counting a step's fixed cost as 200,000 of them: a second or two in all.
_QUICK = 2e9
_STEP = 200_000


def is_quick(experiment: Experiment, data: Dataset) -> bool:
    training = experiment.training
    steps = len(data) / min(training.batch_size or len(data), len(data))
    epochs = 1 if training.optimizer == "normal_equation" else training.epochs
    return (
        epochs * (len(data) * network_for(experiment, data).weight_count + steps * _STEP) < _QUICK
    )


def model(button_key: str) -> Run | None:
    """The playground's model if it has been played, or else one trained to the last epoch.

    Long training waits for a click, and until then this is None.
    """
    if current_run.recording().playhead > 0:
        run = current_run.run_on_screen()
        st.caption(t("data.model.played", epoch=run.epoch))
    else:
        experiment, data = state.experiment(), state.dataset()
        if not (is_quick(experiment, data) or compute.is_cached(train, experiment, data)):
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
