"""Progress of a computation that is made of several parts."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

# Called with the share done, every few milliseconds. It may raise, to give up.
Progress = Callable[[float], None]


def unwatched(share: float) -> None:
    """The progress callback of a caller who does not want one."""


def part(on_progress: Progress, start: float, end: float) -> Progress:
    """Progress for a part that runs from `start` to `end` of the whole."""
    return lambda share: on_progress(start + share * (end - start))


def in_parts(items: Sequence[T], on_progress: Progress) -> Iterator[tuple[T, Progress]]:
    """Each item, with the progress callback for its equal part of the whole."""
    for i, item in enumerate(items):
        yield item, part(on_progress, i / len(items), (i + 1) / len(items))
        on_progress((i + 1) / len(items))
