"""Long computations on a shared server: cached, with progress, and taking turns."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import streamlit as st

from engine.data.dataset import Dataset
from engine.data.named import load
from engine.experiment import Experiment
from engine.training.pauses import pausing_with

from .cpu_queue import CpuSlot
from .text import t

Result = TypeVar("Result")

SHARED_RESULTS = 48
OWN_RESULTS = 12
PROGRESS_SECONDS = 0.2

_bookkeeping = threading.Lock()
_shared: OrderedDict[Hashable, Any] = OrderedDict()
_under_way: dict[Hashable, float] = {}  # the share done


def cached(
    function: Callable[..., Result], experiment: Experiment, dataset: Dataset, **keywords: Any
) -> Result:
    """`function(experiment, dataset, on_progress=..., **keywords)`, behind a progress bar.

    Keywords are told apart by their repr. Do not change the result: others may hold it too.
    Drawing the bar is also where Streamlit stops a run whose settings have changed.
    """
    key, results, capacity = _place(function, experiment, dataset, keywords)
    with CpuSlot() as cpu, _progress_bar() as show:
        while True:
            with _bookkeeping:
                if key in results:
                    results.move_to_end(key)
                    return results[key]
                share = _under_way.get(key)
                if share is None:
                    _under_way[key] = 0.0
                    break
            show(share)  # a classmate asked for the same thing first
            cpu.step_aside(0.1)

        def on_progress(share: float) -> None:
            _under_way[key] = share
            show(share)
            cpu.give_way()

        try:
            with pausing_with(lambda: on_progress(_under_way[key])):
                result = function(experiment, dataset, on_progress=on_progress, **keywords)
            _remember(key, result, results, capacity)
        finally:
            del _under_way[key]
    return result


def cached_or(
    make: Callable[[], Result],
    function: Callable[..., Result],
    experiment: Experiment,
    dataset: Dataset,
    **keywords: Any,
) -> Result:
    """As `cached`, for a caller with its own way to `make` the result. Nothing is drawn."""
    key, results, capacity = _place(function, experiment, dataset, keywords)
    result = results.get(key) or make()
    _remember(key, result, results, capacity)
    return result


def is_cached(
    function: Callable[..., Any], experiment: Experiment, dataset: Dataset, **keywords: Any
) -> bool:
    key, results, _ = _place(function, experiment, dataset, keywords)
    return key in results


def forget_own_results() -> None:
    st.session_state.pop("results", None)


def _remember(
    key: Hashable, result: object, results: OrderedDict[Hashable, Any], capacity: int
) -> None:
    with _bookkeeping:
        results[key] = result
        if len(results) > capacity:
            results.popitem(last=False)


def _place(
    function: Callable[..., Any], experiment: Experiment, dataset: Dataset, keywords: dict[str, Any]
) -> tuple[Hashable, OrderedDict[Hashable, Any], int]:
    """Results on built-in data are shared. Any other stays in the visitor's own session."""
    key = (function, experiment, repr(sorted(keywords.items())))
    if experiment.data.name != "own" and dataset is load(experiment.data):
        return key, _shared, SHARED_RESULTS
    return (*key, dataset), st.session_state.setdefault("results", OrderedDict()), OWN_RESULTS


@contextmanager
def _progress_bar() -> Iterator[Callable[[float], None]]:
    slot = st.empty()
    drawn = time.perf_counter()

    def show(share: float) -> None:
        nonlocal drawn
        if time.perf_counter() - drawn > PROGRESS_SECONDS:
            drawn = time.perf_counter()
            slot.progress(min(max(share, 0.0), 1.0), t("shell.working", share=share))

    yield show
    slot.empty()
