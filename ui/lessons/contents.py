"""The list of lessons, with the student's progress through each."""

from functools import partial

import streamlit as st

from engine.errors import InputError

from ..controls.widgets import bound, button, remembered
from ..text import plain, t
from . import answers, notebook, shelf, stage
from .findings import Findings
from .shelf import Fault, Place

ICONS = {
    "open": ":material/radio_button_unchecked:",
    "seen": ":material/done:",
    "skipped": ":material/redo:",
    "right": ":material/check_circle:",
    "wrong": ":material/lightbulb:",
}


def render() -> None:
    st.subheader(t("lessons.title"), anchor=False)
    st.markdown(t("lessons.about"))
    sound = {}
    with st.container(key="lesson_shelf"):
        for name, places in shelf.lessons().items():
            if isinstance(places, Fault):
                st.error(answers.fault_text(places), icon=":material/error:")
            else:
                sound[name] = places
                _lesson(len(sound), places)
    with st.sidebar:
        _my_answers([place for places in sound.values() for place in places])
    with st.expander(t("lessons.teachers"), type="compact"):
        _for_teachers(sound)


def _lesson(number: int, places: list[Place]) -> None:
    name, lesson = places[0].name, places[0].lesson
    marks = [answers.mark(place) for place in places]
    done = len(marks) - marks.count("open")
    with st.container(border=True, gap="xsmall", height="stretch"):
        st.markdown(f"#### {number}. {lesson.title}", anchors=False)
        st.markdown(str(lesson.summary))
        st.space("stretch")
        status = t("lessons.length", steps=len(places), minutes=lesson.minutes)
        if done:
            right, wrong = marks.count("right"), marks.count("wrong")
            status = t(
                "lessons.progress", done=done, steps=len(places), right=right, of=right + wrong
            )
        st.progress(done / len(places), status)
        with st.container(horizontal=True, gap="xsmall"):
            verb = "start" if not done else "resume" if "open" in marks else "review"
            st.button(
                t(f"lessons.{verb}"),
                key=f"lesson_open-{name}",
                help=t("lessons.open_help"),
                on_click=partial(
                    stage.go_to, places[marks.index("open") if "open" in marks else 0]
                ),
                type="primary",
                disabled=not notebook.is_loaded(),
            )
            with st.popover(t("lessons.steps"), help=t("lessons.steps_help")):
                for place, mark in zip(places, marks, strict=True):
                    _step(place, mark)


def _step(place: Place, mark: str) -> None:
    st.button(
        f"{place.number}\\. {place.step.title} :gray[· {t(f'lessons.mark.{mark}')}]",
        key=f"lesson_step-{place.key}",
        help=t("lessons.open_help"),
        on_click=partial(stage.go_to, place),
        type="tertiary",
        icon=ICONS[mark],
    )


def _my_answers(places: list[Place]) -> None:
    def start_afresh() -> None:
        notebook.clear()
        stage.leave("lessons")

    st.markdown(f"**{t('lessons.mine')}**")
    st.caption(t("lessons.kept"))
    bound(
        st.text_input,
        "lesson_student",
        notebook.entry(notebook.STUDENT).note,
        lambda name: notebook.write(notebook.STUDENT, note=name[:80]),
        max_chars=80,
    )
    begun = {place.name for place in places if answers.mark(place) != "open"}
    if begun:
        answers.download_button([place for place in places if place.name in begun], "answers")
        with st.popover(t("lessons.clear"), help=t("control.lesson_clear.help")):
            button("lesson_clear", start_afresh, icon=":material/delete:")


def _for_teachers(lessons: dict[str, list[Place]]) -> None:
    st.markdown(t("lessons.writing"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        files = {"options": list(lessons), "format_func": "{}.toml".format}
        name = remembered(st.selectbox, "lesson_file", next(iter(lessons)), width=260, **files)
        button("lesson_audit", lambda: st.session_state.update(lesson_audited=name))
    for place in lessons[name] if st.session_state.pop("lesson_audited", None) == name else ():
        findings = Findings(place)
        try:
            findings.check()
            figures = ", ".join(f"`{n}` {plain(f.text)}" for n, f in findings.figures().items())
        except InputError as error:
            st.error(answers.fault_text(place.fault(error)), icon=":material/error:")
        else:
            st.markdown(t("lessons.sound", step=place.number, figures=figures))
