"""What was assumed about a file, each with its override, and the table that came of it."""

from functools import partial
from typing import Any, get_args

import pandas as pd
import streamlit as st

from engine.files.tables import limits
from engine.files.tables.columns import Column, Kind
from engine.files.tables.numbers import as_text
from engine.files.tables.options import ReadOptions, TextEncoding
from engine.files.tables.source import Recipe
from engine.files.tables.table import Table
from engine.files.tables.workbook import ZIP_SIGNATURE, sheet_names

from ..core import own_data, widgets
from ..core.text import language, t
from .choices import Choices, in_order
from .controls import DataControls

_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", " ": "spaces", "|": "bar", "，": "wide"}
_MARKS = {".": "point", ",": "comma"}
_ROWS, _COLUMNS = 200, 60


def render(attempt: own_data.Upload) -> None:
    table = attempt.table
    if table is None or table.settled.header is not None:  # a .mat file leaves nothing to assume
        st.subheader(t("data.assumed"), anchor=False)
        with st.container(horizontal=True, gap="xsmall"):
            _overrides(attempt)
    if table is None:
        return
    if DataControls.tabs("data_view") == "columns":
        _column_list(table, attempt)
        return
    part = table.frame.iloc[:_ROWS, :_COLUMNS]
    st.dataframe(
        part.set_axis(pd.Index(table.cells.index[:_ROWS], name=t("data.line"))),
        placeholder="",
        column_config={
            name: st.column_config.NumberColumn(format="plain")
            for name in part.select_dtypes("number")
        },
    )
    shown = {"rows": len(part), "columns": part.shape[1]}
    st.caption(t("data.showing", **shown, m=len(table.frame), n=table.frame.shape[1]))


def _overrides(attempt: own_data.Upload) -> None:
    given = attempt.source.recipe.reading
    used = attempt.table.reading if attempt.table else given
    content = attempt.source.content

    def select(field: str, names: dict[Any, str]) -> None:
        widgets.bound(
            st.selectbox,
            f"data_{field}",
            getattr(used, field),
            partial(_override, given, field),
            options=list(names),
            format_func=lambda option: names.get(option, option),
            placeholder=t("data.automatic"),
            index=0 if attempt.table else None,
            width=190,
        )

    if content.startswith(ZIP_SIGNATURE):
        sheets = attempt.table.sheets if attempt.table else sheet_names(content)
        select("sheet", {name: name for name in sheets})
    else:
        select("encoding", {e: t(f"control.data_encoding.{e}") for e in get_args(TextEncoding)})
        select("separator", {s: t(f"control.data_separator.{k}") for s, k in _SEPARATORS.items()})
    select("decimal", {mark: t(f"control.data_decimal.{key}") for mark, key in _MARKS.items()})
    widgets.bound(
        st.number_input,
        "data_header",
        used.header,
        partial(_override, given, "header"),
        min_value=0,
        max_value=limits.MAX_LINES,
        placeholder=t("data.automatic"),
        width=210,
    )


def _override(given: ReadOptions, field: str, value: object) -> None:
    """Only the decimal mark leaves the columns as they were. Otherwise choices start afresh."""
    reading = {"sheet": value} if field == "sheet" else dict(given) | {field: value}
    afresh = {} if field == "decimal" else dict(Recipe())
    own_data.revise(**afresh | {"reading": reading})


def _column_list(table: Table, attempt: own_data.Upload) -> None:
    recipe = attempt.source.recipe
    target, _, inputs = Choices.of(table, recipe)
    columns = [column for column in table.columns.values() if column.name != target]
    kind_names = {kind: t(f"data.kind.{kind}") for kind in get_args(Kind)}
    frame = pd.DataFrame(
        {
            "input": [column.name in inputs for column in columns],
            "name": [column.name for column in columns],
            "kind": [kind_names[recipe.kinds.get(c.name, c.kind)] for c in columns],
            "missing": [column.missing for column in columns],
            "distinct": [column.distinct for column in columns],
            "examples": [_examples(column) for column in columns],
            "remark": [t(f"left_out.{c.left_out}") if c.left_out else "" for c in columns],
        }
    )
    key = f"data_columns-{language()}-{attempt.source.fingerprint}-{hash(repr(recipe))}"

    def apply() -> None:
        chosen, kinds = set(inputs), dict(recipe.kinds)
        for row, changes in st.session_state[key]["edited_rows"].items():
            name = columns[int(row)].name
            if "input" in changes:
                (chosen.add if changes["input"] else chosen.discard)(name)
            if "kind" in changes:
                kinds[name] = {words: kind for kind, words in kind_names.items()}[changes["kind"]]
        own_data.revise(target=target, inputs=in_order(table, list(chosen)), kinds=kinds)

    config: dict[str, Any] = {name: t(f"data.heading.{name}") for name in frame}
    config["kind"] = st.column_config.SelectboxColumn(
        config["kind"], help=t("data.kind.help"), options=list(kind_names.values()), required=True
    )
    with st.form("data_columns_form", border=False):
        st.data_editor(
            frame,
            key=key,
            hide_index=True,
            column_config=config,
            disabled=[name for name in frame if name not in ("input", "kind")],
        )
        st.form_submit_button(
            t("control.data_apply.label"), help=t("control.data_apply.help"), on_click=apply
        )


def _examples(column: Column) -> str:
    values = column.values.iloc[:200].dropna().unique()[:3].tolist()
    return ", ".join(value[:30] if isinstance(value, str) else as_text(value) for value in values)
