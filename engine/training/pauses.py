"""A place inside an epoch at which whoever started the work can hold it up, or give it up.

One epoch of a large model can take minutes, so a check between epochs is not enough.
"""

from collections.abc import Callable
from contextvars import ContextVar

# Called before each part of each pass over the data, in this thread only. It may wait, or raise.
before_pass: ContextVar[Callable[[], None]] = ContextVar("before_pass", default=lambda: None)
