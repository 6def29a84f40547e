"""The baseline: the error that a good model could reach. Only error above it can be bias."""

from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Array
from ..data.toy import ToyClassification
from ..model.outputs import OUTPUTS
from ..training.setup import network_for
from . import references
from .cross_validation import CrossValidation, Measure
from .progress import Progress, in_parts, unwatched
from .resampling import Estimate, estimate
from .trials import RowScores

BaselineSource = Literal["floor", "given", "model", "linear", "neighbours", "kernel", "trees"]
FLOOR_POINTS = 2_000
SMALLEST_SHARE = 1e-3  # no reference model is trusted to be surer than this


class Baseline(NamedTuple):
    level: Estimate
    source: BaselineSource

    @property
    def is_known(self) -> bool:
        """If not, it is only the best that was found, and the true floor may be lower."""
        return self.source in ("floor", "given")

    def or_model(self, validation: Estimate) -> "Baseline":
        """The model's own cross-validation error counts too, when the floor is not known."""
        beaten = not self.is_known and validation.value < self.level.value
        return Baseline(validation, "model") if beaten else self


def find_baseline(
    cv: CrossValidation, measure: Measure, on_progress: Progress = unwatched
) -> Baseline:
    """Toy data's noise floor, or else the lowest cross-validation error of the reference models."""
    if cv.dataset.toy is not None:
        return Baseline(Estimate.exactly(_noise_floor(cv, measure, on_progress)), "floor")
    by_fold = []
    for fold, report in in_parts([*map(references.reference_fold, cv.folds)], on_progress):
        Y = references.target_columns(cv.dataset, fold.validation)
        predicted = references.reference_predictions(cv.dataset, fold, report)
        by_fold.append(
            [(name, RowScores(fold.validation, *_scores(cv, H, Y))) for name, H in predicted]
        )
    best = min(
        zip(*by_fold, strict=True),
        key=lambda model: sum(scores.of(measure).sum() for _, scores in model),
    )
    return Baseline(estimate([scores for _, scores in best], measure), best[0][0])


def _noise_floor(cv: CrossValidation, measure: Measure, on_progress: Progress) -> float:
    toy = cv.dataset.toy
    assert toy is not None
    if not isinstance(toy, ToyClassification):
        return toy.noise_floor() / 2  # J is half the squared error
    if measure == "error" or toy.noise == 0:
        return toy.noise_floor()
    # The cost of the true probabilities: each class's loss, weighted by how likely it is.
    X, costs = toy.draw(FLOOR_POINTS, np.random.default_rng(0)).X, []
    for block, _ in in_parts(np.array_split(X, 10), on_progress):
        P = toy.truth(block)
        for k, label in enumerate(np.eye(toy.classes)):
            costs.append(P[:, k] @ _class_cost(cv, P, np.broadcast_to(label, P.shape), 1e-12))
    return float(np.sum(costs)) / FLOOR_POINTS


def _scores(cv: CrossValidation, H: Array, Y: Array) -> tuple[Array, Array]:
    if not cv.dataset.is_classification:
        squared = ((H - Y) ** 2)[:, 0]
        return squared / 2, squared
    wrong = H.argmax(axis=1) != Y.argmax(axis=1)
    return _class_cost(cv, H, Y, SMALLEST_SHARE), wrong.astype(float)


def _class_cost(cv: CrossValidation, P: Array, Y: Array, smallest: float) -> Array:
    """The experiment's own loss, for an output layer that gave these class probabilities."""
    network = network_for(cv.experiment, cv.dataset)
    P = P.clip(smallest, 1 - smallest)
    z = np.log(P) if network.output == "softmax" else np.log(P / (1 - P))
    units = network.sizes[-1]
    return OUTPUTS[network.output].loss(z.T[-units:], Y.T[-units:])
