"""Lets the caller pause or cancel training in the middle of an epoch.

One epoch of a large model can take minutes, so a check between epochs is not enough.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Called before each part of a pass over data or a file, in this thread only. It may wait, or raise.
before_pass: ContextVar[Callable[[], None]] = ContextVar("before_pass", default=lambda: None)


@contextmanager
def pausing_with(pause: Callable[[], None]) -> Iterator[None]:
    token = before_pass.set(pause)
    try:
        yield
    finally:
        before_pass.reset(token)
