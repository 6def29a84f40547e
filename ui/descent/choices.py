"""The data and settings that the page's tabs share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import floor, isclose, log10

import numpy as np
import streamlit as st

from engine.arrays import Array
from engine.data.dataset import Dataset, subscript
from engine.data.splits import split_rows
from engine.inspection import samples
from engine.inspection.problem import MAX_ROWS, Problem, make_problem

from ..core import names, state
from ..core.text import number, t
from ..core.widgets import bound, button, named, remembered
from ..settings import data_picker

SAMPLES = {"houses": samples.houses, "exams": samples.exams}
PENALTIES = (0, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000, 10000)
SHARES = (0.1, 0.5, 0.99, 1.01)
ALPHA = 0.25
FARTHEST = 1e12  # of a θ set by hand


@dataclass(frozen=True, eq=False)
class Examples:
    """The rows and columns being fitted, and what to call them."""

    dataset: Dataset
    rows: Array
    columns: Sequence[int]
    input_names: Sequence[str]
    target_name: str
    class_names: Sequence[str] = ()  # of y = 0 and y = 1
    positive: int = -1

    def problem(self, scaled: bool, l2: float) -> Problem:
        return make_problem(
            self.dataset, self.rows, self.columns, scaled=scaled, l2=l2, positive=self.positive
        )


def sample(name: str) -> Examples:
    data = SAMPLES[name]()
    classes = [t(f"descent.{name}.class_{k}") for k in data.classes]
    x, y = t(f"descent.{name}.x"), t(f"descent.{name}.y")
    return Examples(data, np.arange(len(data)), [0], [x], y, classes)


def examples() -> Examples:
    """Chosen in the sidebar."""
    with st.sidebar:
        source = remembered(
            st.radio, "descent_data", "houses", **named("descent_data", [*SAMPLES, "experiment"])
        )
        if source in SAMPLES:
            st.caption(t("descent.made_up"))
            return sample(source)
        data_picker.render()
        return _experiment_examples()


def _experiment_examples() -> Examples:
    experiment, data = state.experiment(), state.dataset()
    inputs, labels = names.feature_names(experiment, data), names.class_names(experiment, data)
    train = split_rows(data, experiment.split).train
    rows = samples.at_most(MAX_ROWS, data, train)
    varying = np.flatnonzero(np.fmax.reduce(data.X[rows]) > np.fmin.reduce(data.X[rows]))
    usual = [int(column) for column in varying[: 2 if len(inputs) == 2 else 1]] or [0]
    columns = remembered(
        st.multiselect,
        "descent_columns",
        usual,
        options=range(len(inputs)),
        format_func=dict(enumerate(inputs)).get,
        max_selections=2,
        select_all=False,
        placeholder=t("control.descent_columns.label"),
    )
    positive = 1
    if len(labels) > 2:
        options = {"options": range(len(labels)), "format_func": dict(enumerate(labels)).get}
        positive = remembered(st.selectbox, "descent_class", len(labels) - 1, **options)
        labels = [t("descent.other_classes"), labels[positive]]
    if len(rows) < len(train):
        st.caption(t("algorithms.sampled", rows=len(rows), available=len(train)))
    if len(columns) == 2:
        st.caption(t("descent.held_bias"))
    target = names.target_name(experiment, data)
    return Examples(data, rows, columns, [inputs[c] for c in columns], target, labels, positive)


def toolbar() -> st.delta_generator.DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom", gap="medium")


def scaled() -> bool:
    return remembered(st.toggle, "descent_scaled", False)


def l2() -> float:
    options = sorted({*PENALTIES, st.session_state.get("descent_l2", 0)})
    return remembered(
        st.select_slider, "descent_l2", 0, options=options, format_func="{:g}".format, width=190
    )


def alpha(limit: float) -> float:
    """Typed in, or set to a share of `limit`."""

    def set_alpha(value: float) -> None:
        st.session_state["descent_alpha"] = value

    rate = float(st.session_state.get("descent_alpha", ALPHA))
    bound(
        st.number_input,
        "descent_alpha",
        rate,
        set_alpha,
        min_value=1e-200,
        max_value=1e200,
        step=10.0 ** floor(log10(rate) - 1),
        format="%.4g",
        width=150,
    )
    bound(
        st.segmented_control,
        "descent_share",
        next((share for share in SHARES if isclose(rate, share * limit)), None),
        lambda share: set_alpha(share * limit if share else rate),
        label=t("control.descent_share.label", limit=number(limit, 4)),
        options=SHARES,
        format_func="{:g} ×".format,
        size="large",
    )
    return rate


def parameter_names(problem: Problem) -> list[str]:
    return [f"θ{subscript(j + problem.holds_bias)}" for j in range(2)]


def start() -> Array:
    return np.array(st.session_state.get("descent_start", (0, 0)), float)


def set_start(point: Sequence[float] | Array) -> None:
    st.session_state["descent_start"] = tuple(np.clip(point, -FARTHEST, FARTHEST).tolist())


def start_inputs(problem: Problem, spans: Array) -> None:
    """`spans` are the sides of the picture, which set how far one click moves θ."""

    def set_one(j: int, value: float) -> None:
        set_start(np.where(np.arange(2) == j, value, start()))

    for j, name in enumerate(parameter_names(problem)):
        bound(
            st.number_input,
            f"descent_theta_{j}",
            float(start()[j]),
            partial(set_one, j),
            label=t("control.descent_theta.label", name=name),
            help=t("control.descent_theta.help"),
            step=10.0 ** floor(log10(spans[j] / 20)),
            format="%.4g",
            width=122,
        )
    button("descent_zero", lambda: set_start((0, 0)))
