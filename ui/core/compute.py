"""Long computations on a shared server: cached, done by a worker, with progress and Stop."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import streamlit as st

from engine.data.dataset import Dataset
from engine.data.named import load
from engine.experiment import Experiment

from . import waiting
from .workers import Assignment

Result = TypeVar("Result")

SHARED_RESULTS = 48
OWN_RESULTS = 12


class _Results:
    def __init__(self, capacity: int) -> None:
        self.done: OrderedDict[Hashable, Any] = OrderedDict()
        # A task lasts as long as the session of somebody who asked for it holds it.
        self.under_way: WeakValueDictionary[Hashable, Assignment] = WeakValueDictionary()
        self._capacity = capacity

    def __len__(self) -> int:
        return len(self.done)

    def remember(self, key: Hashable, result: object) -> None:
        with _bookkeeping:
            self.done[key] = result
            if len(self.done) > self._capacity:
                self.done.popitem(last=False)


_bookkeeping = threading.Lock()
_shared = _Results(SHARED_RESULTS)


def cached(
    function: Callable[..., Result], experiment: Experiment, dataset: Dataset, **keywords: Any
) -> Result:
    """`function(experiment, dataset, on_progress=..., **keywords)`, behind a progress bar.

    It runs in another process: the function must be a module's own and use no Streamlit, and its
    keywords and result must pickle. Keywords are told apart by their repr. Do not change the
    result: others may hold it too. If the visitor presses Stop, the page ends here. Call it from
    the page itself: a callback can draw no button, and a fragment's cannot interrupt it.
    """
    key, results = _place(function, experiment, dataset, keywords)
    slot = st.empty()  # whether it is needed or not, so that what follows keeps its place
    with _bookkeeping:
        if key in results.done:
            results.done.move_to_end(key)
            return results.done[key]
        task = results.under_way.get(key)
        if task is None or (task.has_failed() and not waiting.is_mine(task)):
            task = results.under_way[key] = Assignment(function, experiment, dataset, keywords)
    result = waiting.result_of(task, slot)
    results.remember(key, result)
    slot.empty()
    return result


def cached_or(
    make: Callable[[], Result],
    function: Callable[..., Result],
    experiment: Experiment,
    dataset: Dataset,
    **keywords: Any,
) -> Result:
    """As `cached`, for a caller with its own way to `make` the result. Nothing is drawn."""
    key, results = _place(function, experiment, dataset, keywords)
    result = results.done.get(key) or make()
    results.remember(key, result)
    return result


def is_cached(
    function: Callable[..., Any], experiment: Experiment, dataset: Dataset, **keywords: Any
) -> bool:
    key, results = _place(function, experiment, dataset, keywords)
    return key in results.done


def is_awaited(
    function: Callable[..., Any], experiment: Experiment, dataset: Dataset, **keywords: Any
) -> bool:
    """This visitor has begun it. Work that a button starts must outlast the click."""
    key, results = _place(function, experiment, dataset, keywords)
    return waiting.is_mine(results.under_way.get(key))


def forget_own_results() -> None:
    st.session_state.pop("results", None)
    waiting.let_go()


def _place(
    function: Callable[..., Any], experiment: Experiment, dataset: Dataset, keywords: dict[str, Any]
) -> tuple[Hashable, _Results]:
    """Results on built-in data are shared. Any other stays in the visitor's own session."""
    key = (function, experiment, repr(sorted(keywords.items())))
    if experiment.data.name != "own" and dataset is load(experiment.data):
        return key, _shared
    return (*key, dataset), st.session_state.setdefault("results", _Results(OWN_RESULTS))
