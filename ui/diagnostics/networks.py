"""A small network, a large one, and a large one with λ tuned."""

from functools import partial

import pandas as pd
import streamlit as st

from engine.diagnostics import effort
from engine.diagnostics.capacity import LARGE, PENALTIES, SMALL, compare_networks, network
from engine.diagnostics.study import Study

from ..charts import style
from ..charts.bias_variance import network_errors_chart, network_times_chart
from ..text import number, t
from . import header, history, jobs
from .wording import amount, download, sentences


def render() -> None:
    study = header.study()
    small, large = (network(study.experiment, hidden) for hidden in (SMALL, LARGE))
    cost = effort.of_variants(study, [small, large, *[large] * len(PENALTIES)])
    jobs.show(jobs.Job(compare_networks, study.of(small)), cost, partial(_draw, study))


def _draw(study: Study, table: pd.DataFrame) -> None:
    left, right = st.columns((3, 2), gap="medium")
    with left:
        style.show(network_errors_chart(table, study.measure), "networks", _errors(study, table))
    with right:
        words = t(
            "networks.times",
            small=int(table.weights["small"]),
            large=int(table.weights["large"]),
            large_time=number(table.seconds["large"], 2),
            tuned_time=number(table.seconds["tuned"], 2),
            small_time=number(table.seconds["small"], 2),
            values=len(PENALTIES),
        )
        style.show(network_times_chart(table), "network_times", words)
    with st.container(horizontal=True):
        for name, l2 in table.l2.items():
            new = network(study.experiment, SMALL if name == "small" else LARGE, l2)
            label = t("control.apply.named", name=t(f"networks.{name}"))
            history.apply_button(f"network_{name}", new, label)
        named = table.rename(index=lambda name: t(f"networks.{name}"))
        download(named.rename_axis("network").reset_index(), "networks")
    shapes = {"small": "-".join(map(str, SMALL)), "large": "-".join(map(str, LARGE))}
    st.caption(t("networks.method", **shapes))


def _errors(study: Study, table: pd.DataFrame) -> str:
    errors = table.validation
    if errors.isna().all():
        return t("complexity.no_best")
    return sentences(
        t(
            "networks.errors",
            winner=t(f"networks.{errors.idxmin()}"),
            **{str(name): amount(error, study.measure) for name, error in errors.items()},
        ),
        t("networks.diverged") if errors.isna().any() else "",
    )
