"""One step's card: its text, then the prediction, then the result."""

from functools import partial
from typing import Any

import streamlit as st

from engine.errors import InputError

from ..controls.widgets import bound, button
from ..text import language, t
from . import answers, notebook, stage
from .findings import Findings
from .shelf import Place


def render(place: Place, page: str) -> None:
    _header(place, page)
    step, findings = place.step, stage.findings(place)
    st.markdown(f"#### {step.title}", anchors=False)
    try:
        st.markdown(findings.filled(step.text))
        if stage.is_revealed(place):
            _result(place, findings)
        else:
            _question(place, findings)
    except InputError as error:
        st.error(answers.fault_text(place.fault(error)))
    with st.container(horizontal=True, horizontal_alignment="distribute", gap="xsmall"):
        button("lesson_restore", partial(stage.go_to, place), icon=":material/replay:")
        if not stage.is_revealed(place):
            return
        if following := stage.find(place.name, place.number + 1):
            button("lesson_continue", partial(stage.go_to, following), type="primary")
        else:
            button("lesson_finish", partial(stage.leave, "lessons"), type="primary")


def _header(place: Place, page: str) -> None:
    def arrow(key: str, by: int) -> None:
        other = stage.find(place.name, place.number + by)
        button(key, other and partial(stage.go_to, other), disabled=not other, type="tertiary")

    steps = len(place.lesson.steps)
    with st.container(
        horizontal=True,
        horizontal_alignment="distribute",
        vertical_alignment="center",
        wrap=False,
        gap=None,
        key="lesson_header",
    ):
        arrow("lesson_back", -1)
        position = t("lessons.position", step=place.number, steps=steps, minutes=place.step.minutes)
        with st.popover(position, type="tertiary", help=t("lessons.menu_help")):
            _menu(place, page)
        arrow("lesson_next", 1)
    st.progress(place.number / steps)


def _menu(place: Place, page: str) -> None:
    st.markdown(f"**{place.lesson.title}**")
    st.caption(t("lessons.link"))
    st.code(stage.address(place), language=None, wrap_lines=True)
    with st.container(horizontal=True, gap="xsmall"):
        places = (stage.find(place.name, n + 1) for n in range(len(place.lesson.steps)))
        answers.download_button(filter(None, places), f"answers-{place.name}")
        button("lesson_leave", partial(stage.leave, page))


def _question(place: Place, findings: Findings) -> None:
    step, key = place.step, f"lesson_answer-{place.key}-{language()}"

    def submit() -> None:
        if (answer := st.session_state.get(key)) is None:
            st.toast(t("lessons.answer_first"))
        else:
            stage.reveal(place, answer)

    # In a form, making up one's mind does not run the page again.
    with st.form(f"{key}-form", border=False):
        label = f"**{findings.filled(step.question)}**"
        if step.estimate:
            exact = t("lessons.within", within=step.within) if step.within else t("lessons.exactly")
            explanation = t("lessons.estimate_help")
            st.number_input(
                label, value=None, format="%g", placeholder=exact, help=explanation, key=key
            )
        else:
            names = dict(enumerate(map(str, step.options)))
            explanation = t("lessons.choice_help")
            st.radio(label, list(names), None, names.__getitem__, help=explanation, key=key)
        with st.container(horizontal=True, vertical_alignment="center"):
            _form_button("lesson_check", on_click=submit, type="primary")
            _form_button(
                "lesson_skip", on_click=partial(stage.reveal, place, None), type="tertiary"
            )


def _form_button(key: str, **options: Any) -> None:
    label, explanation = t(f"control.{key}.label"), t(f"control.{key}.help")
    st.form_submit_button(label, explanation, key=key, **options)


def _result(place: Place, findings: Findings) -> None:
    step = place.step
    with st.container(key="lesson_working"):  # holds the progress bars, however many there are
        findings.check()
    if step.question:
        notebook.write(place.key, right_answer=findings.right_answer())
        entry, mark = notebook.entry(place.key), answers.mark(place)
        yours, right = (answers.worded(step, a) for a in (entry.answer, entry.right_answer))
        verdict = t(f"lessons.verdict.{mark}", yours=yours, right=right)
        box = {"right": st.success, "wrong": st.warning}.get(mark, st.info)
        box(f"{findings.filled(step.question)}\n\n{verdict}")
    if step.result:
        st.markdown(findings.filled(step.result))
    if step.explore:
        st.markdown(t("lessons.explore", task=findings.filled(step.explore)))
    if step.discuss:
        bound(
            st.text_area,
            f"lesson_note-{place.key}",
            notebook.entry(place.key).note,
            lambda note: notebook.write(place.key, note=note[: notebook.LONGEST_NOTE]),
            label=t("lessons.discuss", question=findings.filled(step.discuss)),
            help=t("lessons.note_help"),
            placeholder=t("lessons.note"),
            max_chars=notebook.LONGEST_NOTE,
            height="content",
        )
