"""A small network, a large one, and a large one with λ tuned: their error and their cost."""

import time
from dataclasses import replace

import numpy as np
import pandas as pd

from ...experiment import Experiment
from ..judge.cross_validation import CrossValidation
from ..judge.parameters import with_hidden, with_value
from ..judge.progress import Progress, part, unwatched
from .summary import best_value, summarize
from .sweeps import sweep_values

SMALL, LARGE = (3,), (24, 24)
PENALTIES = (0.03, 0.1, 0.3, 1, 3, 10)


def network(experiment: Experiment, hidden: tuple[int, ...], l2: float = 0) -> Experiment:
    return with_value(with_hidden(experiment, hidden), "l2", l2)


def compare_networks(cv: CrossValidation, on_progress: Progress = unwatched) -> pd.DataFrame:
    """One row per network. `seconds` is processor time per fold, including any search for λ."""
    rows = {}
    for name, hidden, penalties, start, end in (
        ("small", SMALL, (0,), 0, 0.05),
        ("large", LARGE, (0,), 0.05, 0.2),
        ("tuned", LARGE, PENALTIES, 0.2, 1),
    ):
        began = time.thread_time()  # leaves out the time spent waiting for other visitors
        sized = replace(cv.of(network(cv.experiment, hidden)), fits={})  # all trained, to be timed
        curve = sweep_values(sized, "l2", penalties, part(on_progress, start, end))
        seconds = (time.thread_time() - began) / len(cv.folds)
        summary = summarize(curve.table, "value", cv.measure)
        l2 = best_value(summary, "l2")
        scores = summary.iloc[0] * np.nan if l2 is None else summary.loc[l2]
        weights = curve.trials[penalties[0]].weights
        rows[name] = {"weights": weights, "l2": l2 or 0, **scores, "seconds": seconds}
    return pd.DataFrame.from_dict(rows, orient="index").drop(columns="diverged")
