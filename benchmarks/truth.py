"""Whether advice came true. It uses none of the engine's rules or thresholds.

Each model is trained as the playground would train it, and scored on rows that the advice never
saw. A "good fit" is false if a rival cuts its error there by a quarter, and by more than twice the
standard error of the change. A remedy "helps" if the error falls at all.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine import Dataset, Experiment
from engine.advice.judge.cross_validation import plan_cross_validation
from engine.advice.verdict.diagnosis import Diagnosis, try_remedies
from engine.advice.verdict.evidence import gather
from engine.advice.verdict.ranking import Attempt
from engine.advice.verdict.remedies import remedies_for
from engine.arrays import Array
from engine.data.dataset import Toy
from engine.data.toy import ToyRegression
from engine.training.run import Run

Losses = dict[Experiment, Array]


class Claim(NamedTuple):
    claim: str
    right: bool


def noise_floor(toy: Toy) -> float:
    """The error of the best possible model. For classes it is good to about 0.3 points."""
    if isinstance(toy, ToyRegression):
        return toy.noise_floor()
    X = toy.draw(4000, np.random.default_rng(0)).X
    return float(1 - toy.truth(X).max(axis=1).mean())


def advice_for(experiment: Experiment, dataset: Dataset | None = None, folds: int = 5) -> Diagnosis:
    """All that What next? shows."""
    cv = plan_cross_validation(experiment, dataset, folds)
    evidence = gather(cv)
    return try_remedies(cv, evidence, remedies_for(cv, evidence))


def losses_on(run: Run, new: Dataset, measure: str) -> Array:
    """One for each row."""
    predicted = run.predict(new.X)
    if not new.is_classification:
        return (predicted - new.y).clip(-1e70, 1e70) ** 2
    weights = new.class_counts.mean() / new.class_counts[new.class_index]
    return (predicted != new.y) * (weights if measure == "balanced_error" else 1.0)


def cuts(after: Array, before: Array, least: float = 0) -> bool:
    gain = before - after
    return bool(gain.mean() > max(before.mean() / 4, 2 * gain.std() / np.sqrt(len(gain)), least))


def claims(
    start: Experiment, diagnosis: Diagnosis, losses: Losses, rivals: list[Array]
) -> Iterator[Claim]:
    before, attempts = losses[start], diagnosis.attempts

    def helps(attempt: Attempt | None) -> bool:
        return bool(
            attempt and attempt.experiment and losses[attempt.experiment].mean() < before.mean()
        )

    yield Claim("a verdict is given", diagnosis.verdict != "borderline")
    if diagnosis.verdict == "good_fit":
        yield Claim("good fit: no rival cuts the error", not any(cuts(r, before) for r in rivals))
        point = 0 if diagnosis.measure == "cost" else 0.01
        yield Claim(
            "  and by over 1 point, for classes", not any(cuts(r, before, point) for r in rivals)
        )
    if any(cuts(losses[a.experiment], before) for a in attempts if a.experiment):
        yield Claim("a remedy cuts it: one that helps is named", helps(diagnosis.recommended))
        yield Claim("  and as a clear gain", helps(diagnosis.best))
    for attempt in attempts:
        if attempt.finding == "helps" and attempt.experiment:
            yield Claim("'helps': it does", helps(attempt))
    if diagnosis.recommended and not diagnosis.best:
        yield Claim("best bet: it helps", helps(diagnosis.recommended))


def report(found: list[tuple[str, Claim]]) -> str:
    """A column for each kind of case, and one for them all."""
    rows = pd.DataFrame([(kind, *claim) for own, claim in found for kind in (own, "all")])
    counts = rows.groupby([1, 0], sort=False)[2].agg(lambda r: f"{r.sum()}/{len(r)} {r.mean():.1%}")
    return counts.unstack(sort=False).rename_axis(index=None, columns=None).to_string()
