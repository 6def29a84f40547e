"""The search: a linear model first, then polynomials, then networks, then when to stop.

Every model meets the same folds of the training and cross-validation rows. No test row is read.
"""

from collections.abc import Sequence

from ...data.dataset import Dataset
from ...data.named import data_for
from ...experiment import Experiment
from ..judge.cross_validation import plan_cross_validation
from ..judge.progress import Progress, in_parts, part, unwatched
from ..judge.trials import Trial, ranked
from ..judge.work import Search, rows_within
from . import candidates
from .result import Tuning, summarize_search

FEWEST_ROWS, MOST_ROWS = 300, 8_000
BUDGET = 22  # seconds, as `judge/work.py` counts them
LINEAR_FIT = 0.5  # seconds: a wide table is searched on fewer rows


def tune(
    experiment: Experiment, dataset: Dataset | None = None, *, on_progress: Progress = unwatched
) -> Tuning:
    """Search λ, size, degree and stopping by cross-validation, for the simplest good model.

    experiment    gives the split, the columns, the measure and the seed; the rest is ignored
    dataset       your own data; without it, the data that the experiment names
    on_progress   called now and then with the share done, from 0 to 1

    >>> tuning = engine.tune(experiment, dataset)
    >>> tuning.experiment.model.hidden  # a line parts these classes
    ()
    """
    dataset = data_for(experiment, dataset)
    linear = candidates.linear_model(experiment, dataset)
    rows = min(max(rows_within(LINEAR_FIT, linear, dataset), FEWEST_ROWS), MOST_ROWS)
    search = Search(plan_cross_validation(linear, dataset, max_rows=rows), BUDGET)

    lines = search.attempt(candidates.lines(linear, dataset), part(on_progress, 0, 0.12), up_to=0.4)
    if unweighted := [one for one in lines if one.experiment.model.class_weights == "equal"]:
        truest = min(unweighted, key=lambda one: one.cost.value).experiment  # in its probabilities
        search.attempt(candidates.other_thresholds(truest, dataset), part(on_progress, 0.12, 0.15))

    linear = ranked(search.tried)[0].experiment  # larger models keep its weights and threshold
    sizes, penalties = candidates.polynomials(linear, dataset), candidates.POLYNOMIAL_PENALTIES
    _grow(search, sizes, penalties, part(on_progress, 0.15, 0.3), up_to=0.45)
    sizes, penalties = candidates.networks(linear), candidates.NETWORK_PENALTIES
    _grow(search, sizes, penalties, part(on_progress, 0.3, 0.75), up_to=0.75)

    refinements = [candidates.nearby_penalties, candidates.other_stops]
    for vary, report in in_parts(refinements, part(on_progress, 0.75, 1)):
        if networks := ranked(one for one in search.tried if one.experiment.model.hidden):
            search.attempt(vary(networks[0].experiment), report)
    return summarize_search(search)


def _grow(
    search: Search,
    sizes: Sequence[Experiment],
    penalties: Sequence[float],
    on_progress: Progress,
    up_to: float,
) -> None:
    """Try each size at each λ, until a size gains nothing on the one before."""
    before: list[Trial] = []
    for size, report in in_parts(sizes, on_progress):
        new = search.attempt(candidates.with_penalties(size, penalties), report, up_to)
        if not new or (before and not _gains(new, before)):
            return
        before = new


def _gains(new: list[Trial], old: list[Trial]) -> bool:
    """Whether the new trials beat the old, by cost or by error. Each list has its best first."""
    has_lower_cost = min(one.cost.value for one in new) < min(one.cost.value for one in old)
    return has_lower_cost or new[0].validation.value < old[0].validation.value
