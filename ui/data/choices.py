"""The target, the task and the inputs."""

from typing import NamedTuple, get_args

import streamlit as st

from engine.data.dataset import Task
from engine.files.tables.encoding import default_inputs, guess_target, guess_task
from engine.files.tables.source import Recipe
from engine.files.tables.table import Table

from ..core import own_data, widgets
from ..core.text import plain, t

_MOST_CHIPS = 24  # with more columns than this, inputs are ticked in the list of columns
_MOST_NAMED = 8


class Choices(NamedTuple):
    target: str
    task: Task
    inputs: list[str]

    @classmethod
    def of(cls, table: Table, recipe: Recipe) -> "Choices":
        """The recipe's choices, with guesses for those that it leaves open."""
        target = recipe.target if recipe.target in table.columns else guess_target(table)
        inputs = default_inputs(table, target) if recipe.inputs is None else recipe.inputs
        task = recipe.task or guess_task(table.columns[target])
        return cls(target, task, [name for name in inputs if name in table.columns])


def render(attempt: own_data.Upload, table: Table) -> None:
    recipe = attempt.source.recipe
    target, task, inputs = Choices.of(table, recipe)
    others = [name for name in table.columns if name != target]

    def set_target(new: str) -> None:
        # Inputs that the user chose stay chosen, and the old target takes the new one's place.
        swapped = [target if name == new else name for name in inputs]
        is_default = inputs == default_inputs(table, target)
        own_data.revise(
            target=new, task=None, inputs=None if is_default else in_order(table, swapped)
        )

    with st.container(horizontal=True, gap="xsmall"):
        widgets.bound(st.selectbox, "data_target", target, set_target, options=list(table.columns))
        widgets.bound(
            st.segmented_control,
            "data_task",
            task,
            lambda new: own_data.revise(target=target, task=new),
            required=True,
            **widgets.named("data_task", get_args(Task)),
        )
    if len(others) <= _MOST_CHIPS:
        widgets.bound(
            st.pills,
            "data_inputs",
            inputs,
            lambda new: own_data.revise(target=target, inputs=in_order(table, new)),
            options=others,
            format_func=plain,
            selection_mode="multi",
            wrap=True,
        )
    else:
        st.markdown(t("data.many_inputs", chosen=len(inputs), count=len(others)))

    left_out = [
        t("data.with_reason", name=plain(name), reason=t(f"left_out.{reason}"))
        for name in others
        if name not in inputs and (reason := table.columns[name].left_out)
    ]
    if left_out:
        listed = left_out[:_MOST_NAMED] + ["…"] * (len(left_out) > _MOST_NAMED)
        st.caption(t("data.left_out", columns=t("data.comma").join(listed)))


def in_order(table: Table, names: list[str]) -> list[str]:
    return [name for name in table.columns if name in names]
