"""Cross-validation jobs. Each reuses the models that the visitor's earlier jobs have fitted."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, TypeVar

from cachetools import FIFOCache

from engine.training.fitted import Model

from ..server.fold_work import FoldWork, carry_out
from ..session.visitor import Memo
from . import compute

Result = TypeVar("Result")

MOST_FITS, MOST_WEIGHTS = 400, 2_000_000  # kept for one visitor
_FITS = Memo[FIFOCache[Hashable, Model]]()  # on the data in use


def _no_fits() -> FIFOCache[Hashable, Model]:
    least = MOST_WEIGHTS // MOST_FITS  # what even the smallest model counts for
    return FIFOCache(MOST_WEIGHTS, lambda model: min(max(len(model.theta), least), MOST_WEIGHTS))


class Job(FoldWork[Result]):
    @property
    def identity(self) -> tuple[object, ...]:
        return self.cv.experiment, self.cv.dataset.fingerprint, repr(self)

    def run(self, cached: Callable[..., Any] = compute.cached) -> Result:
        cv, fits = self.cv, _FITS.get(self.cv.dataset.fingerprint, _no_fits)
        work = FoldWork(self.task, replace(cv, fits=dict(fits)), self.arguments)
        result, new = cached(carry_out, cv.experiment, cv.dataset, work=work)
        fits.update(new)
        return result

    def is_done(self) -> bool:
        return compute.is_cached(carry_out, self.cv.experiment, self.cv.dataset, work=self)
