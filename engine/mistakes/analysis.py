"""All of the error analysis at once, for a script or a report."""

from collections.abc import Callable
from typing import NamedTuple

from ..training.run import Run
from .groups import GroupErrors, group_errors
from .held_out import HeldOutAnswers, WorstRows, held_out_answers, worst_rows
from .reliance import Reliance, reliance
from .residuals import ResidualRange, residual_ranges


class ErrorAnalysis(NamedTuple):
    answers: HeldOutAnswers
    worst: WorstRows
    groups: GroupErrors
    residuals: list[ResidualRange]  # none for classification
    reliance: Reliance  # the only part that can take more than a moment


def analyse(run: Run, on_progress: Callable[[float], None] | None = None) -> ErrorAnalysis:
    answers = held_out_answers(run)
    return ErrorAnalysis(
        answers,
        worst_rows(run, answers),
        group_errors(run.dataset, answers),
        [] if run.dataset.is_classification else residual_ranges(answers),
        reliance(run, on_progress),
    )
