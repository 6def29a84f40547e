"""How often the advice on more data is right, and how often two pages give opposite advice.

The truth is really training on twice the rows, and scoring on fresh points.
Seeds below 100,000 were used to tune the rule, and the default seeds were not.

    python -m benchmarks.agreement [--doublings 200] [--pages 40]
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from engine import Dataset, Experiment
from engine.advice.curves.summary import read_sides, summarize
from engine.advice.curves.sweeps import (
    MOST_SUBSETS,
    Curve,
    halving_sizes,
    sweep_sizes,
    sweep_values,
)
from engine.advice.judge.baseline import find_baseline
from engine.advice.judge.cross_validation import CrossValidation, plan_cross_validation
from engine.advice.judge.parameters import usual_values
from engine.advice.judge.progress import unwatched
from engine.advice.verdict.diagnosis import diagnose_folds
from engine.advice.verdict.more_data import WILL_HELP, WILL_NOT_HELP, Outlook, extend, outlook
from engine.advice.verdict.ranking import try_remedy
from engine.data.named import load
from engine.data.splits import split_rows
from engine.training.stack import Fit, fit_many
from ui.core import maths_threads

from .diagnosis import FIRST_UNSEEN_SEED, fresh_sample, random_case

SPLITS = 3
GAPS_OF = {
    "good_fit": (False, False),
    "high_bias": (True, False),
    "high_variance": (False, True),
    "both": (True, True),
}


def true_errors(experiment: Experiment) -> tuple[float, float, float]:
    """The mean error before and after as many new rows join the training rows, and its scale."""
    data, fresh = load(experiment.data), fresh_sample(experiment)
    assert data.toy is not None
    rng, fits = np.random.default_rng([experiment.data.seed, 98]), []
    for seed in range(SPLITS):
        rows = split_rows(data, experiment.changed(split={"seed": seed}).split).train
        new = data.toy.draw(len(rows), rng)
        both = Dataset(np.vstack([data.X[rows], new.X]), np.r_[data.y[rows], new.y], data.task)
        fits += [Fit(experiment, data, rows), Fit(experiment, both, np.arange(len(both)))]
    errors = [model.score(fresh.X, fresh.y)[1] for model in fit_many(fits)]
    scale = 1 if data.is_classification else fresh.y.var()
    return float(np.mean(errors[::2])), float(np.mean(errors[1::2])), float(scale)


def as_a_table(cv: CrossValidation) -> CrossValidation:
    """The same rows and folds, with no way to draw more and no known noise floor."""
    return replace(cv, dataset=Dataset(cv.dataset.X, cv.dataset.y, cv.dataset.task))


def curve_outlook(cv: CrossValidation, curve: Curve) -> Outlook:
    end = summarize(curve.table, "size", cv.measure).iloc[-1]
    baseline = find_baseline(cv, cv.measure).or_model(curve.end)
    return outlook(cv, baseline, end.train, curve.end, extend(cv, curve))


def doubling_rows(experiment: Experiment) -> Iterator[dict[str, Any]]:
    """Doubling helps if it cuts the error by a tenth, and by 1 point or 1% of y's variance."""
    before, after, scale = true_errors(experiment)
    truth = {"helps": before - after > max(before / 10, scale / 100), "falls": after < before}
    toy = plan_cross_validation(experiment)
    curve = sweep_sizes(toy, [toy.train_size // 2, toy.train_size], MOST_SUBSETS)
    for kind, cv in (("toy", toy), ("table", as_a_table(toy))):
        yield {"data": kind, "said": curve_outlook(cv, curve).prospect, **truth}


def accuracy(rows: pd.DataFrame) -> pd.Series:
    yes, no = rows.said.isin(WILL_HELP), rows.said.isin(WILL_NOT_HELP)
    shares = {
        "truly helps": rows.helps,
        "abstains": ~(yes | no),
        "right of answered": (yes == rows.helps)[yes | no],
        "'will help' right": rows.helps[yes],
        "and error fell": rows.falls[yes],
        "'will not' right": ~rows.helps[no],
    }
    counts = {"n": len(rows), "'will help'": yes.sum(), "'will not'": no.sum()}
    return pd.Series(counts | {name: f"{right.mean():.1%}" for name, right in shares.items()})


def clashes(cv: CrossValidation) -> dict[str, bool]:
    """Each page's advice, reached by its own sweep, beside that of What next?."""
    diagnosis = diagnose_folds(cv, None, unwatched)
    remedy = try_remedy(cv, diagnosis, "more_data", unwatched)
    prospect, gaps = curve_outlook(cv, sweep_sizes(cv, halving_sizes(cv), MOST_SUBSETS))
    table = sweep_values(cv, "l2", usual_values(cv, "l2")).table
    sides = read_sides(cv, table, "l2", cv.measure, find_baseline(cv, cv.measure))
    l2, verdict = cv.experiment.model.l2, GAPS_OF.get(diagnosis.verdict)
    at_best = sides.at_best if sides and sides.best == l2 else (False, False)
    under = at_best[0] or bool(sides and l2 in sides.underfitting)
    over = at_best[1] or bool(sides and l2 in sides.overfitting)
    return {
        "curve and remedy differ on more data": prospect != (remedy.prospect or "cannot_tell"),
        "curve and verdict differ on a gap": verdict not in (None, gaps),
        "high variance, yet more data will not help": bool(
            verdict and verdict[1] and prospect in WILL_NOT_HELP
        ),
        "λ curve finds a fault that the verdict denies": bool(
            verdict and (under > verdict[0] or over > verdict[1])
        ),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("doublings", 200), ("pages", 40)):
        parser.add_argument(f"--{name}", type=int, default=default, help="how many cases")
    parser.add_argument("--seed", type=int, default=FIRST_UNSEEN_SEED, help="the first seed")
    options = parser.parse_args()
    maths_threads.limit_to_one()

    def cases(count: int) -> Iterator[Experiment]:
        return map(random_case, range(options.seed, options.seed + count))

    if rows := [row for case in cases(options.doublings) for row in doubling_rows(case)]:
        print(pd.DataFrame(rows).groupby("data").apply(accuracy).T.to_string(), flush=True)
    # Odd seeds are classification, so every other pair of cases is taken as a table.
    plans = map(plan_cross_validation, cases(options.pages))
    if found := [clashes(as_a_table(cv) if i % 4 > 1 else cv) for i, cv in enumerate(plans)]:
        print(f"\nOf {len(found)} settings:\n{pd.DataFrame(found).sum().to_string()}")


if __name__ == "__main__":
    main()
