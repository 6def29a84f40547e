"""Answers marked and put into words, on screen and in the file that a student hands in."""

from collections.abc import Iterable
from typing import Literal

import pandas as pd

from ..core import downloads
from ..core.text import error_text, number, plain, t
from . import notebook
from .lesson import Step
from .lesson_files import Fault, NumberedStep

Mark = Literal["open", "seen", "skipped", "right", "wrong"]
HEADINGS = ("student", "lesson", "step", "title", "question", "answer", "right", "mark", "note")


def mark(numbered: NumberedStep) -> Mark:
    step, entry = numbered.step, notebook.entry(numbered.key)
    if not entry.done:
        return "open"
    if entry.answer is None or entry.right_answer is None:
        return "skipped" if step.question and entry.answer is None else "seen"
    allowed = step.within + 1e-9 * abs(entry.right_answer) if step.estimate else 0
    return "right" if abs(entry.answer - entry.right_answer) <= allowed else "wrong"


def worded(step: Step, answer: float | None) -> str:
    if answer is None:
        return ""
    if step.estimate:
        return number(answer, 4)
    return str(step.options[int(answer)]) if answer in range(len(step.options)) else ""


def download_button(numbered_steps: Iterable[NumberedStep], name: str) -> None:
    rows = [_row(numbered) for numbered in numbered_steps]
    headings = [t(f"lessons.heading.{heading}") for heading in HEADINGS]
    downloads.csv_button(lambda: pd.DataFrame(rows, columns=headings), name, t("lessons.download"))


def _row(numbered: NumberedStep) -> tuple[object, ...]:
    step, entry = numbered.step, notebook.entry(numbered.key)

    def cell(answer: float | None) -> object:
        return answer if step.estimate else worded(step, answer)

    return (
        notebook.entry(notebook.STUDENT).note,
        str(numbered.lesson.title),
        numbered.number,
        str(step.title),
        str(step.question),
        cell(entry.answer),
        cell(entry.right_answer),
        t(f"lessons.mark.{mark(numbered)}"),
        entry.note,
    )


def fault_text(fault: Fault) -> str:
    key = "lessons.fault_in_step" if fault.step else "lessons.fault"
    return t(key, file=plain(fault.file), step=fault.step, cause=error_text(fault.error))
