"""Opening what somebody saved or shared."""

import streamlit as st

from engine.errors import InputError
from engine.experiment import Experiment
from engine.files.export.saved import open_saved
from engine.files.tables.source import OwnData

from ..core import current_run, own_data, state
from ..core.text import plain, t


def put_to_use(experiment: Experiment, data: OwnData | None) -> None:
    """Raises InputError, and changes nothing, if the two do not fit."""
    state.use(experiment, data.encoded.dataset if data else None)
    if data:
        own_data.adopt(data)


def open_saved_file(name: str, content: bytes) -> None:
    """For callbacks. A refusal is shown, and changes nothing."""
    try:
        run, data = open_saved(content)
        put_to_use(run.experiment, data)
    except InputError as error:
        state.report(error)
        return
    current_run.restore(run.theta, run.scores)
    st.toast(t("sharing.opened", name=plain(name), epoch=run.epoch), icon=":material/check:")
