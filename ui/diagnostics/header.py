"""What the three pages have at the top: the settings, the examples, and how sweeps are run."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import streamlit as st

from engine.diagnostics.cross_validation import CrossValidation, Measure, plan_cross_validation
from engine.diagnostics.parameters import PARAMETERS, Parameter
from engine.experiment import Experiment

from ..core import state, widgets
from ..core.text import t
from ..settings import panels
from . import history
from .examples import EXAMPLES

Lead = TypeVar("Lead")

FOLDS = (2, 3, 5, 10)
SAMPLES = (1_000, 5_000, 20_000)


def render(lead: Callable[[], Lead]) -> Lead:
    """`lead` draws the page's title or tabs, at the left of the row of shared controls."""
    panels.sidebar()
    panels.toolbar()
    row = st.container(
        horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
    )
    with row:
        chosen = lead()
        with st.container(
            horizontal=True, gap="xsmall", width="content", vertical_alignment="center"
        ):
            _examples()
            with st.popover(t("diagnostics.options"), help=t("diagnostics.options_help")):
                _options()
            history.undo_button()
    return chosen


def title(page: str) -> Callable[[], object]:
    return lambda: st.subheader(t(f"{page}.title"), anchor=False, width="content")


def cv(experiment: Experiment | None = None) -> CrossValidation:
    return plan_cross_validation(
        experiment or state.experiment(),
        state.dataset(),
        folds=st.session_state.get("sweep_folds", 5),
        converge=st.session_state.get("sweep_converge", False),
        max_rows=sample_size(),
    )


def sample_size() -> int | None:
    rows = st.session_state.get("sweep_rows", 0)
    return rows if 0 < rows < len(state.dataset()) else None


def given_baseline() -> float | None:
    """A baseline belongs to the data that it was typed for."""
    data, level = st.session_state.get("known_baseline", (None, None))
    return level if data == state.dataset().fingerprint else None


def measure_control(cv: CrossValidation) -> Measure:
    if not cv.dataset.is_classification:
        return "cost"
    chosen = widgets.choice("curve_measure", ["error", "cost"])
    return "error" if chosen == "error" else "cost"


def parameter_control() -> Parameter:
    default: Parameter = "width" if state.experiment().model.hidden else "degree"
    options = widgets.named("sweep_parameter", PARAMETERS)
    return widgets.remembered(
        st.segmented_control, "sweep_parameter", default, required=True, **options
    )


def _examples() -> None:
    st.markdown(t("diagnostics.examples"), width="content")
    for name, example in EXAMPLES[state.dataset().task].items():
        kind = "primary" if example == state.experiment() else "secondary"
        widgets.button(f"example_{name}", partial(history.apply, example), type=kind)


def _options() -> None:
    data = state.dataset()
    widgets.remembered(st.toggle, "sweep_converge", False)
    if data.given_split is not None and len(data.given_split.validation):
        st.caption(t("diagnostics.given_split"))
    else:
        widgets.remembered(st.segmented_control, "sweep_folds", 5, options=FOLDS, required=True)
    if samples := [rows for rows in SAMPLES if rows < len(data)]:
        names = {0: t("control.sweep_rows.all")} | {rows: f"{rows:,}" for rows in samples}
        widgets.remembered(
            st.selectbox, "sweep_rows", 0, options=list(names), format_func=names.get
        )

    scale, level = 100 if data.is_classification else 1, given_baseline()

    def set_baseline(typed: float | None) -> None:
        st.session_state["known_baseline"] = (
            state.dataset().fingerprint,
            None if typed is None else typed / scale,
        )

    widgets.bound(
        st.number_input,
        "known_baseline",
        None if level is None else level * scale,
        set_baseline,
        label=t(f"control.known_baseline.{data.task}"),
        placeholder=t("control.known_baseline.automatic"),
        min_value=0.0,
        max_value=100.0 if data.is_classification else 1e100,
        format="%g",
        step=1.0 if data.is_classification else 0.01,
    )
