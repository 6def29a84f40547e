"""What each remedy would change. `ranking.py` tries them."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from .. import limits
from ..arrays import Array
from ..data.features import chosen_columns, fit_features
from ..experiment import Experiment, FeatureSettings
from .diagnosis import Verdict, fresh_start
from .parameters import is_allowed, with_hidden, with_value
from .references import target_columns
from .study import Study, to_convergence

Cure = Literal["bias", "variance", "optimiser"]
Obstacle = Literal[
    "all_features_used", "one_feature", "highest_degree", "past_limit", "l2_is_zero",
    "highest_l2", "no_hidden_layer", "largest_network", "no_learning_rate", "already_so",
    "optimiser_first", "too_few_rows", "overflow",
]  # fmt: skip
# The settings to try, or why there are none.
Options = list[Experiment] | Obstacle

MANY_ROWS_TO_RANK = 5_000


class Remedy(NamedTuple):
    cures: Cure  # according to the textbook
    options: Callable[[Study], Options]


def more_features(study: Study) -> Options:
    """The columns that are left out, or else the sine of each."""
    experiment, inputs = study.experiment, study.dataset.X.shape[1]
    if len(chosen_columns(experiment.features, inputs)) < inputs:
        return [experiment.changed(features={"columns": None})]
    if not experiment.features.sines:
        return [experiment.changed(features={"sines": True})]
    return "all_features_used"


def polynomial_terms(study: Study) -> Options:
    """With few inputs, two degrees up: an odd function gains nothing from an even power."""
    features = study.experiment.features
    if features.degree == limits.MAX_DEGREE:
        return "highest_degree"
    few = len(chosen_columns(features, study.dataset.X.shape[1])) <= 2
    degrees = {min(features.degree + step, limits.MAX_DEGREE) for step in ((2, 5) if few else (1,))}
    return [with_value(study.experiment, "degree", degree) for degree in sorted(degrees)]


def fewer_features(study: Study, rows: Array | None = None) -> Options:
    """A lower degree, no sines, or else the half of the columns that say most about y."""
    experiment, features = study.experiment, study.experiment.features
    if features.degree > 1:
        degrees = {(features.degree + 1) // 2, (features.degree + 3) // 4}
        return [with_value(experiment, "degree", degree) for degree in sorted(degrees)]
    if features.sines:
        return [experiment.changed(features={"sines": False})]
    columns = np.array(chosen_columns(features, study.dataset.X.shape[1]))
    if len(columns) == 1:
        return "one_feature"
    rows = (study.rows if rows is None else rows)[:MANY_ROWS_TO_RANK]
    X, Y = study.dataset.X[np.ix_(rows, columns)], target_columns(study.dataset, rows)
    covariance = fit_features(FeatureSettings(), X)(X).T @ (Y - Y.mean(axis=0))
    kept = columns[np.argsort(-np.abs(covariance).max(axis=1))[: len(columns) // 2]]
    return [experiment.changed(features={"columns": sorted(kept.tolist())})]


def smaller_l2(study: Study) -> Options:
    l2 = study.experiment.model.l2
    return _with_l2(study, l2 / 10, min(l2 / 100, 0.03)) if l2 else "l2_is_zero"


def larger_l2(study: Study) -> Options:
    l2 = study.experiment.model.l2
    if l2 == limits.MAX_PENALTY:
        return "highest_l2"
    return _with_l2(study, max(l2 * 10, 0.1), max(l2 * 30, 1))


def more_data(study: Study) -> Options:
    """Twice the rows. Only toy data can really be given more."""
    size = 2 * study.experiment.data.size
    if study.dataset.toy is None:
        return [study.experiment]
    if size > limits.MAX_TOY_SIZE:
        return "past_limit"
    return [study.experiment.changed(data={"size": size})]


def larger_network(study: Study) -> Options:
    """Twice the width and at least 16 units in each of two layers, or one more layer."""
    hidden = study.experiment.model.hidden
    wider = tuple(min(max(2 * units, 16), limits.MAX_UNITS) for units in (*hidden, 0, 0))
    wider = wider[: max(2, len(hidden))]
    if wider == hidden and len(hidden) == limits.MAX_HIDDEN_LAYERS:
        return "largest_network"
    return [with_hidden(study.experiment, hidden + hidden[-1:] if wider == hidden else wider)]


def smaller_network(study: Study) -> Options:
    """Half the width, or a quarter of it in a wide network. Layers of one unit go."""
    hidden = study.experiment.model.hidden
    if not hidden:
        return "no_hidden_layer"
    factor = 4 if max(hidden) > 16 else 2
    narrower = [max(1, units // factor) for units in hidden if units > 1]
    return [with_hidden(study.experiment, narrower)]


def train_to_convergence(study: Study) -> Options:
    return _if_new(study, to_convergence(study.experiment, study.dataset))


def smaller_learning_rate(study: Study) -> Options:
    training = study.as_trained(study.experiment).training
    if training.optimizer in ("lbfgs", "normal_equation"):
        return "no_learning_rate"
    rates = [_rounded(training.learning_rate / factor) for factor in (10, 100)]
    return [study.experiment.changed(training={"learning_rate": rate}) for rate in rates]


def default_training(study: Study) -> Options:
    return _if_new(study, fresh_start(study.experiment))


REMEDIES = {
    "more_features": Remedy("bias", more_features),
    "polynomial_terms": Remedy("bias", polynomial_terms),
    "smaller_l2": Remedy("bias", smaller_l2),
    "larger_network": Remedy("bias", larger_network),
    "more_data": Remedy("variance", more_data),
    "fewer_features": Remedy("variance", fewer_features),
    "larger_l2": Remedy("variance", larger_l2),
    "smaller_network": Remedy("variance", smaller_network),
    "train_to_convergence": Remedy("optimiser", train_to_convergence),
    "smaller_learning_rate": Remedy("optimiser", smaller_learning_rate),
    "default_training": Remedy("optimiser", default_training),
}
AILMENTS: dict[Verdict, tuple[Cure, ...]] = {
    "good_fit": (),
    "high_bias": ("bias",),
    "high_variance": ("variance",),
    "both": ("bias", "variance"),
    "not_converged": ("optimiser",),
    "diverged": ("optimiser",),
}


def options_for(name: str, study: Study) -> Options:
    options = REMEDIES[name].options(study)
    if isinstance(options, str):
        return options
    return [option for option in options if is_allowed(option, study.dataset)] or "past_limit"


def _with_l2(study: Study, *values: float) -> Options:
    distinct = {min(_rounded(value), limits.MAX_PENALTY) for value in values}
    return [with_value(study.experiment, "l2", value) for value in sorted(distinct)]


def _if_new(study: Study, experiment: Experiment) -> Options:
    same = study.as_trained(experiment) == study.as_trained(study.experiment)
    return "already_so" if same else [experiment]


def _rounded(value: float) -> float:
    """0.3 / 10 is 0.03, not 0.030000000000000002."""
    return float(f"{value:.2g}")
