"""Which failures of a browser test earn a second try: time-outs, and nothing else.

A busy machine can outrun a wait, which says nothing about the app. A wrong value or a script error
is a fault even if it appears only once, so it must fail the run.
"""

import traceback
from contextlib import contextmanager

import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout

# This goes by type, because a failed `expect` is an AssertionError that mentions a timeout. It must
# hold for every failure of the try. So a script error, which a fixture reports afterwards, also
# forbids a second try at any time-out that it caused.
MARK = pytest.mark.flaky(reruns=1, only_rerun=[PlaywrightTimeout])
WAITS_FOR_A_VALUE = {"wait_for_function", "wait_for_url"}


@contextmanager
def awaited_values_as_assertions():
    """A wait for some value ends in a time-out when the value is wrong, so it fails as one.

    The exception is `harness.settle`, which waits only for the page to finish running.
    """
    try:
        yield
    except PlaywrightTimeout as error:
        calls = {frame.name for frame in traceback.extract_tb(error.__traceback__)}
        if "settle" in calls or not calls & WAITS_FOR_A_VALUE:
            raise
        wrong = AssertionError(f"the awaited value never came: {error}")
        raise wrong.with_traceback(error.__traceback__) from None
