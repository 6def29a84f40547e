"""The baseline: the error that a good model could reach. Only error above it can be bias."""

from typing import Literal, NamedTuple

import numpy as np

from ...arrays import Array
from ...data.dataset import Dataset
from ...data.toy import ToyClassification
from ...measures import Answers, is_skewed, loss, positive_class
from ...model.outputs import OUTPUTS
from ...training.setup import network_for
from . import references
from .cross_validation import CrossValidation, Fold, Measure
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
    for whole, report in in_parts(cv.folds, on_progress):
        fold = references.reference_fold(cv.dataset, whole, _favours_the_rare(cv, measure))
        by_fold.append(
            [
                (name, _scores(cv, measure, fold, H))
                for name, H in references.reference_predictions(cv.dataset, fold, report)
            ]
        )
    best = min(
        zip(*by_fold, strict=True),
        key=lambda model: sum(scores.mean(measure) for _, scores in model),
    )
    return Baseline(estimate([scores for _, scores in best], measure), best[0][0])


def fresh_points(dataset: Dataset, count: int) -> int:
    """Enough that a rare class has a good many among them too."""
    return 10 * count if is_skewed(dataset) else count


def _favours_the_rare(cv: CrossValidation, measure: Measure) -> bool:
    if measure == "cost":
        return cv.dataset.is_classification and cv.experiment.model.class_weights == "balanced"
    return measure != "error"


def _noise_floor(cv: CrossValidation, measure: Measure, on_progress: Progress) -> float:
    """What the true probabilities score, with each class counted by how likely it is."""
    toy = cv.dataset.toy
    assert toy is not None
    if not isinstance(toy, ToyClassification):
        return toy.noise_floor() / 2  # J is half the squared error
    if measure == "error" or toy.noise == 0:
        return toy.noise_floor()
    X = toy.draw(fresh_points(cv.dataset, FLOOR_POINTS), np.random.default_rng(0)).X
    P = np.vstack([toy.truth(block) for block, _ in in_parts(np.array_split(X, 20), on_progress)])
    shares, labels = P.mean(axis=0), np.eye(toy.classes)
    if measure != "cost":
        answers = (labels[(P / shares**power).argmax(axis=1)] for power in np.linspace(0, 1, 11))
        confusions = np.stack([P.T @ answer for answer in answers])
        return float(loss(measure, confusions, positive_class(cv.dataset)).min())
    if _favours_the_rare(cv, measure):
        P = P / (toy.classes * shares)
    H = P / P.sum(axis=1, keepdims=True)
    costs = [_class_cost(cv, H, np.broadcast_to(label, H.shape), 1e-12) for label in labels]
    return float((P.T * costs).sum()) / len(X)


def _scores(cv: CrossValidation, measure: Measure, fold: Fold, H: Array) -> RowScores:
    data, rows = cv.dataset, fold.validation
    Y = references.target_columns(data, rows)
    if not data.is_classification:
        squared = ((H - Y) ** 2)[:, 0]
        return RowScores(rows, squared / 2, squared)
    weights = np.ones(len(data.classes))
    if _favours_the_rare(cv, measure):
        # Bayes' rule, as if the classes were equally common. F1 is best about halfway to that.
        seen = np.bincount(data.class_index[fold.train], minlength=len(weights)).clip(1)
        H = H.clip(1e-9) / seen * (np.sqrt(data.class_counts) if measure == "f1" else 1)
        H, weights = H / H.sum(axis=1, keepdims=True), data.class_counts.mean() / data.class_counts
    answers = Answers.of(data, rows, H.argmax(axis=1))
    cost = weights[answers.actual] * _class_cost(cv, H, Y, SMALLEST_SHARE)
    return RowScores(rows, cost, (answers.predicted != answers.actual).astype(float), answers)


def _class_cost(cv: CrossValidation, P: Array, Y: Array, smallest: float) -> Array:
    """The experiment's own loss, for an output layer that gave these class probabilities."""
    network = network_for(cv.experiment, cv.dataset)
    P = P.clip(smallest, 1 - smallest)
    z = np.log(P) if network.output == "softmax" else np.log(P / (1 - P))
    units = network.sizes[-1]
    return OUTPUTS[network.output].loss(z.T[-units:], Y.T[-units:])
