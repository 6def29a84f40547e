"""Opening what somebody saved or shared."""

import streamlit as st

from engine.data.tables.source import OwnData
from engine.errors import InputError
from engine.experiment import Experiment
from engine.export.saved import open_saved

from .. import state
from ..data import own
from ..player import session
from ..text import plain, t


def put_to_use(experiment: Experiment, data: OwnData | None) -> None:
    """Raises InputError, and changes nothing, if the two do not fit."""
    state.use(experiment, data.encoded.dataset if data else None)
    if data:
        own.adopt(data)


def open_saved_file(name: str, content: bytes) -> None:
    """For callbacks. A refusal is shown, and changes nothing."""
    try:
        run, data = open_saved(content)
        put_to_use(run.experiment, data)
    except InputError as error:
        state.report(error)
        return
    session.restore(run.theta, run.scores)
    st.toast(t("sharing.opened", name=plain(name), epoch=run.epoch), icon=":material/check:")
