"""Five kinds of starting weights, side by side on the experiment's data."""

import streamlit as st

from engine.data.dataset import Dataset
from engine.experiment import Experiment
from engine.inspection import starts
from engine.inspection.starts import Start
from engine.model.initialization import initial_theta
from thetalab.words import number, t

from ..controls.backprop import BackpropControls
from ..display import parts, plotting, source_code, widgets
from ..display.measurements import Measurements, code, exact, real
from ..jobs import compute
from ..settings import data_picker
from . import choices, initialization_charts


class StartingWeights:
    def __init__(self, controls: BackpropControls, experiment: Experiment, data: Dataset) -> None:
        self.found = compute.cached(
            starts.compare_on_data,
            experiment,
            data,
            depth=controls.backprop_depth,
            activation=controls.backprop_start_activation,
            optimizer=controls.backprop_optimizer,
        )

    def measurements(self) -> Measurements:
        measured: Measurements = {}
        for name, start in self.found.items():
            measured |= {
                f"{name}_finding": code(start.finding),
                f"{name}_distinct": exact(start.distinct_units),
                f"{name}_gradient": real(start.gradient_sizes[0], 2),
                f"{name}_cost": real(start.costs[-1]),
            }
        return measured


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
        choices.activation("backprop_start_activation")
        about = {"help": t("control.backprop_optimizer.help"), "words": "optimizer"}
        BackpropControls.draw(st.selectbox, "backprop_optimizer", filter_mode=None, **about)
        BackpropControls.draw(st.slider, "backprop_depth")
    found = StartingWeights(*BackpropControls.on_screen()).found

    alike = [name for name, start in found.items() if start.distinct_units == 1]
    sentence = t("backprop.starts.units_notice", count=len(alike), units=starts.UNITS)
    plotting.show(initialization_charts.first_layers(found), "start_units", sentence, main=True)
    _training(found)
    source_code.show(starts.starting_thetas, initial_theta)


@parts.desk_only
def _training(found: dict[str, Start]) -> None:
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
    _findings(found)


@parts.verdict
def _findings(found: dict[str, Start]) -> None:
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
    widgets.table(headers, rows)
