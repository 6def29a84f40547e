"""Whether a run overfits. The answer, and its cure, are those of What next?, on the same folds."""

from typing import NamedTuple

from ...training.run import Run
from ..judge import rules
from ..judge.cross_validation import CrossValidation, one_fold
from ..judge.progress import Progress, part, unwatched
from ..judge.trials import scored
from ..verdict.evidence import Evidence, gather
from ..verdict.ranking import Attempt, try_remedy
from .symptoms import PLATEAU_EPOCHS


class Overfitting(NamedTuple):
    evidence: Evidence
    cure: Attempt | None  # a larger λ, if that cuts the error


def may_overfit(run: Run, planned: int) -> bool:
    """Whether the folds are worth training. Few held-out rows cannot rule overfitting out."""
    is_over = run.status == "converged" or run.epoch >= max(planned, 1)
    has_had_time = is_over or run.epoch >= PLATEAU_EPOCHS
    # The folds know nothing of weights that were set by hand.
    if not has_had_time or run.experiment.training.edits or len(run.split.validation) == 0:
        return False
    cv = one_fold(run.experiment, run.dataset, *run.split[:2])
    own = scored(cv, [run])
    most = own.validation.exactly(own.validation.interval()[1])
    return rules.find_gaps(cv, own.train.value, most).variance


def find_overfitting(cv: CrossValidation, on_progress: Progress = unwatched) -> Overfitting | None:
    evidence = gather(cv, None, part(on_progress, 0, 0.4))
    if not evidence.gaps.variance or evidence.wild_targets:
        return None
    cure = try_remedy(cv, evidence, "larger_l2", part(on_progress, 0.4, 1))
    return Overfitting(evidence, cure if cure.cuts else None)
