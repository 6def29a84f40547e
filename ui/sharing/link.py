"""The experiment in the address bar, so that a reload or a link brings it back."""

import base64
import json
import zlib

import streamlit as st

from engine.errors import InputError
from engine.experiment import Experiment

from .. import state


def encode(experiment: Experiment) -> str:
    document = json.dumps({"version": 1, "experiment": experiment.model_dump()})
    return base64.urlsafe_b64encode(zlib.compress(document.encode())).decode().rstrip("=")


def sync() -> None:
    """Read the link on a visit's first run, and keep it up to date afterwards."""
    if "link_read" not in st.session_state:
        st.session_state["link_read"] = True
        if token := st.query_params.get("s"):
            try:
                document = json.loads(zlib.decompress(base64.urlsafe_b64decode(token + "==")))
                state.use(Experiment(**document["experiment"]))
            except (ValueError, KeyError, TypeError, zlib.error):
                state.report(InputError("invalid_setting", "damaged link", setting="s", value="?"))
    if st.query_params.get("s") != (token := encode(state.experiment())):
        st.query_params["s"] = token
