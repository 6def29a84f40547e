"""Work on a visitor's folds. Each job is lent the fits of earlier ones, whichever page ran them."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, TypeVar

import streamlit as st

from engine.training.fitted import Model

from ..server.fold_work import FoldWork, carry_out
from . import compute

Result = TypeVar("Result")

MOST_FITS, MOST_WEIGHTS = 400, 2_000_000  # kept for one visitor


class Job(FoldWork[Result]):
    @property
    def identity(self) -> tuple[object, ...]:
        return self.cv.experiment, self.cv.dataset.fingerprint, repr(self)

    def run(self, cached: Callable[..., Any] = compute.cached) -> Result:
        cv, fits = self.cv, _fits(self.cv.dataset.fingerprint)
        work = FoldWork(self.task, replace(cv, fits=dict(fits)), self.arguments)
        result, new = cached(carry_out, cv.experiment, cv.dataset, work=work)
        fits |= new
        weights = sum(len(model.theta) for model in fits.values())
        while len(fits) > MOST_FITS or weights > MOST_WEIGHTS:
            weights -= len(fits.pop(next(iter(fits))).theta)  # the oldest
        return result

    def is_done(self) -> bool:
        return compute.is_cached(carry_out, self.cv.experiment, self.cv.dataset, work=self)


def _fits(fingerprint: str) -> dict[Hashable, Model]:
    """Those of other data are let go."""
    if st.session_state.get("fits", [None])[0] != fingerprint:
        st.session_state["fits"] = fingerprint, {}
    return st.session_state["fits"][1]
