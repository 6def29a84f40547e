"""Five kinds of starting weights, side by side on the experiment's data."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from engine import limits
from engine.data.dataset import Dataset
from engine.experiment import Experiment, OptimizerName
from engine.inspection import starts
from engine.inspection.networks import small_network
from engine.inspection.starts import Start
from engine.model.initialization import initial_theta

from ..core import compute, plotting, source_code, state
from ..core.text import number, t
from ..core.widgets import named, remembered
from ..settings import data_picker
from . import choices, initialization_charts


def compare(
    experiment: Experiment,
    dataset: Dataset,
    depth: int = 3,
    activation: str = "tanh",
    optimizer: OptimizerName = "adam",
    on_progress: Callable[[float], None] | None = None,
) -> dict[str, Start]:
    columns = (experiment.features.columns or range(dataset.X.shape[1]))[: starts.MAX_INPUTS]
    inspected = small_network(
        experiment, dataset, list(columns), [starts.UNITS] * depth, activation
    )
    return starts.compare_starts(inspected.thinned(starts.MAX_EXAMPLES), optimizer, on_progress)


def render() -> None:
    with st.sidebar:
        data_picker.render()
        st.caption(
            t(
                "backprop.starts.about",
                units=starts.UNITS,
                epochs=starts.EPOCHS,
                rows=starts.MAX_EXAMPLES,
                inputs=starts.MAX_INPUTS,
            )
        )
    with st.container(horizontal=True, gap="medium"):
        activation = choices.activation("backprop_start_activation", "tanh")
        optimizer = remembered(
            st.selectbox,
            "backprop_optimizer",
            "adam",
            label=t("control.optimizer.label"),
            filter_mode=None,
            **named("optimizer", list(starts.RATES)),
        )
        depth = remembered(
            st.slider, "backprop_depth", 3, min_value=1, max_value=limits.MAX_HIDDEN_LAYERS
        )
    settings = {"depth": depth, "activation": activation, "optimizer": optimizer}
    found = compute.cached(compare, state.experiment(), state.dataset(), **settings)

    alike = [name for name, start in found.items() if start.distinct_units == 1]
    sentence = t("backprop.starts.units_notice", count=len(alike), units=starts.UNITS)
    plotting.show(initialization_charts.first_layers(found), "start_units", sentence)
    left, right = st.columns(2, gap="medium")
    with left:
        sizes = {name: number(start.gradient_sizes[0], 2) for name, start in found.items()}
        sentence = t("backprop.starts.gradient_notice", **sizes)
        plotting.show(initialization_charts.gradient_sizes(found), "start_gradients", sentence)
    with right:
        best = min(found, key=lambda name: found[name].final_cost)
        sentence = t(
            "backprop.starts.cost_notice",
            name=t(f"backprop.starts.name.{best}"),
            cost=number(found[best].final_cost),
        )
        plotting.show(initialization_charts.costs(found), "start_costs", sentence)
    st.table(_findings(found), hide_index=True, border="horizontal")
    source_code.show(starts.starting_thetas, initial_theta)


def _findings(found: dict[str, Start]) -> pd.DataFrame:
    rows = [
        (
            t(f"backprop.starts.name.{name}"),
            t(f"backprop.starts.recipe.{name}"),
            number(start.costs[-1]),
            t(f"backprop.starts.finding.{start.finding}", saturated=start.saturated),
        )
        for name, start in found.items()
    ]
    headers = [t(f"backprop.starts.{name}") for name in ("start", "weights", "final", "what")]
    return pd.DataFrame(rows, columns=headers)
