"""The network that the trace and the gradient check look at, with the visitor's edits to it."""

from dataclasses import replace
from typing import get_args

import streamlit as st

from engine.arrays import Array
from engine.experiment import ActivationName
from engine.inspection import networks
from engine.inspection.networks import InspectedNetwork

from ..core import state
from ..core.current_run import run_on_screen
from ..core.names import feature_names
from ..core.text import t
from ..core.widgets import named, remembered
from ..settings import data_picker

NETWORKS = ("xor", "data", "playground", "course")
SHAPES = ("3", "3-3", "4-3-2")
PENALTIES = (0, 0.1, 0.3, 1, 3, 10)
RATES = (0.01, 0.03, 0.1, 0.3, 1, 3, 10)


def inspected() -> InspectedNetwork:
    """Chosen in the sidebar, as it was before any edit."""
    with st.sidebar:
        name = remembered(
            st.radio, "backprop_network", "xor", **named("backprop_network", NETWORKS)
        )
        if name == "playground":
            chosen = _playground()
        elif name == "course":
            chosen = networks.course_network(activation("backprop_activation", "sigmoid"))
        else:
            chosen = _small(on_xor=name == "xor")
        if chosen.x.shape[1] < chosen.available:
            st.caption(t("algorithms.sampled", rows=chosen.x.shape[1], available=chosen.available))
    return chosen


def _playground() -> InspectedNetwork:
    run = run_on_screen()
    st.caption(t("backprop.playground", epoch=run.epoch))
    chosen = networks.model_network(run, run.dataset, run.split.train)
    alpha, l2 = run.experiment.rates_at(run.epoch + 1)
    return replace(chosen, l2=l2, l1=run.experiment.model.l1, alpha=alpha)


def _small(on_xor: bool) -> InspectedNetwork:
    shape = remembered(st.segmented_control, "backprop_hidden", "3", options=SHAPES, required=True)
    hidden, g = (
        [int(units) for units in shape.split("-")],
        activation("backprop_activation", "sigmoid"),
    )
    if on_xor:
        return networks.xor_network(hidden, g)
    data_picker.render()
    experiment, data = state.experiment(), state.dataset()
    inputs = feature_names(experiment, data)
    columns = remembered(
        st.multiselect,
        "backprop_columns",
        list(range(len(inputs))[:2]),
        options=range(len(inputs)),
        format_func=dict(enumerate(inputs)).get,
        select_all=False,
        placeholder=t("control.columns.all"),
    )
    return networks.small_network(experiment, data, columns or None, hidden, g)


def activation(key: str, default: str) -> str:
    return remembered(
        st.selectbox,
        key,
        default,
        label=t("control.activation.label"),
        help=t("control.activation.help"),
        filter_mode=None,
        **named("activation", get_args(ActivationName)),
    )


def l2(original: InspectedNetwork) -> float:
    return _rate("backprop_l2", PENALTIES, 0.1, original.l2)


def alpha(original: InspectedNetwork) -> float:
    return _rate("backprop_alpha", RATES, 1, original.alpha)


def _rate(key: str, usual: tuple[float, ...], default: float, in_playground: float) -> float:
    """The playground's network comes with its own value, which is shown but not changed here."""
    fixed = st.session_state.get("backprop_network") == "playground"
    options = [in_playground] if fixed else sorted({*usual, st.session_state.get(key, default)})
    return remembered(
        st.selectbox,
        key,
        in_playground if fixed else default,
        options=options,
        format_func="{:g}".format,
        filter_mode=None,
        disabled=fixed,
        width=100,
    )


def edited(original: InspectedNetwork) -> InspectedNetwork:
    """Edits last for as long as the network that they were made to."""
    made_to, theta = st.session_state.get("backprop_weights", (None, None))
    return replace(original, theta=theta) if made_to == _identity(original) else original


def set_weights(original: InspectedNetwork, theta: Array) -> None:
    st.session_state["backprop_weights"] = _identity(original), theta


def undo_edits() -> None:
    st.session_state.pop("backprop_weights", None)


def _identity(original: InspectedNetwork) -> tuple[object, ...]:
    return tuple(original.network.sizes), hash(original.theta.tobytes())
