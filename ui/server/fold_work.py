"""The part of a cross-validation job that is sent to a worker. It imports no Streamlit."""

import zlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from engine.advice.judge.cross_validation import CrossValidation
from engine.advice.judge.progress import Progress
from engine.training.fitted import Model

Result = TypeVar("Result")


@dataclass(frozen=True, repr=False)
class FoldWork(Generic[Result]):
    """`task(cv, *arguments, on_progress)`"""

    task: Callable[..., Result]
    cv: CrossValidation
    arguments: tuple[Any, ...] = ()

    def __repr__(self) -> str:
        """With the experiment and the data, this is the cache key."""
        rows = [zlib.crc32(part.tobytes()) for fold in self.cv.folds for part in fold]
        return repr((self.task, rows, self.cv.converge, self.arguments))


def carry_out(
    *_: object, on_progress: Progress, work: FoldWork[Result]
) -> tuple[Result, dict[Hashable, Model]]:
    """The result, and the fits that were not known before."""
    known = set(work.cv.fits)
    result = work.task(work.cv, *work.arguments, on_progress)
    return result, {key: model for key, model in work.cv.fits.items() if key not in known}
