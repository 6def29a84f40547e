"""What each remedy would change. `ranking.py` tries them."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from ... import limits
from ...arrays import Array
from ...data.features import chosen_columns, polynomial_count
from ...data.relevance import covariances
from ...data.splits import split_rows
from ...experiment import Experiment
from ...measures import is_skewed, positive_class
from ..judge.cross_validation import CrossValidation, to_convergence
from ..judge.parameters import (
    default_training,
    is_allowed,
    with_class_weights,
    with_hidden,
    with_value,
)
from ..judge.rules import fits_by_heart
from .evidence import Evidence

Ailment = Literal["bias", "variance", "optimiser", "skew"]
Obstacle = Literal[
    "all_features_used", "one_feature", "highest_degree", "past_limit", "l2_is_zero",
    "highest_l2", "no_hidden_layer", "largest_network", "no_learning_rate", "already_so",
    "optimiser_first", "too_few_rows", "overflow", "too_many_terms", "no_epochs",
    "fits_by_heart", "trains_no_better",
]  # fmt: skip
# The settings to try, or why there are none.
Options = list[Experiment] | Obstacle

MANY_ROWS_TO_RANK = 5_000
MANY_TERMS = 500
MANY_INPUTS = 20
FIRM_L2 = 3
THRESHOLDS = (0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8)


class Remedy(NamedTuple):
    cures: Ailment  # according to the textbook
    options: Callable[[CrossValidation], Options]


def more_features(cv: CrossValidation) -> Options:
    """The columns that are left out, or else the sine of each."""
    experiment, inputs = cv.experiment, cv.dataset.X.shape[1]
    if len(chosen_columns(experiment.features, inputs)) < inputs:
        return [experiment.changed(features={"columns": None})]
    if not experiment.features.sines:
        return [experiment.changed(features={"sines": True})]
    return "all_features_used"


def polynomial_terms(cv: CrossValidation) -> Options:
    """With few inputs, two degrees up: an odd function gains nothing from an even power."""
    features = cv.experiment.features
    if features.degree == limits.MAX_DEGREE:
        return "highest_degree"
    inputs = len(chosen_columns(features, cv.dataset.X.shape[1]))
    terms = polynomial_count(inputs, features.degree + 1)
    # Hidden layers can form products themselves, and this would take longer than all other trials.
    if cv.experiment.model.hidden and terms > max(cv.train_size, MANY_TERMS):
        return "too_many_terms"
    steps = (2, 5) if inputs <= 2 else (1,)
    degrees = {min(features.degree + step, limits.MAX_DEGREE) for step in steps}
    return [with_value(cv.experiment, "degree", degree) for degree in sorted(degrees)]


def fewer_features(cv: CrossValidation, rows: Array | None = None) -> Options:
    """A lower degree, no sines, or else the half of the columns that say most about y."""
    experiment, features = cv.experiment, cv.experiment.features
    if features.degree > 1:
        degrees = {(features.degree + 1) // 2, (features.degree + 3) // 4}
        return [with_value(experiment, "degree", degree) for degree in sorted(degrees)]
    if features.sines:
        return [experiment.changed(features={"sines": False})]
    columns = np.array(chosen_columns(features, cv.dataset.X.shape[1]))
    if len(columns) == 1:
        return "one_feature"
    rows = (cv.rows if rows is None else rows)[:MANY_ROWS_TO_RANK]
    data = cv.dataset
    covariance = covariances(data.X[np.ix_(rows, columns)], data.y[rows], data.is_classification)
    kept = columns[np.argsort(-np.abs(covariance).max(axis=1))[: len(columns) // 2]]
    return [experiment.changed(features={"columns": sorted(kept.tolist())})]


def smaller_l2(cv: CrossValidation) -> Options:
    l2 = cv.experiment.model.l2
    return _with_l2(cv, l2 / 10, min(l2 / 100, 0.03)) if l2 else "l2_is_zero"


def larger_l2(cv: CrossValidation) -> Options:
    l2 = cv.experiment.model.l2
    if l2 == limits.MAX_PENALTY:
        return "highest_l2"
    return _with_l2(cv, max(l2 * 10, 0.1), max(l2 * 30, 1))


def more_data(cv: CrossValidation) -> Options:
    """Twice the rows. Only toy data can be given more, so other data stays as it is."""
    size = 2 * cv.experiment.data.size
    is_sample = len(cv.rows) + len(split_rows(cv.dataset, cv.experiment.split).test) < size // 2
    if cv.dataset.toy is None or size > limits.MAX_TOY_SIZE or is_sample:
        return [cv.experiment]
    return [cv.experiment.changed(data={"size": size})]


def larger_network(cv: CrossValidation) -> Options:
    """Twice the width and at least 16 units in each of two layers, or one more layer."""
    hidden = cv.experiment.model.hidden
    wider = tuple(min(max(2 * units, 16), limits.MAX_UNITS) for units in (*hidden, 0, 0))
    wider = wider[: max(2, len(hidden))]
    if wider == hidden and len(hidden) == limits.MAX_HIDDEN_LAYERS:
        return "largest_network"
    return [with_hidden(cv.experiment, hidden + hidden[-1:] if wider == hidden else wider)]


def smaller_network(cv: CrossValidation) -> Options:
    """Half the width, or a quarter of it in a wide network. Layers of one unit go."""
    hidden = cv.experiment.model.hidden
    if not hidden:
        return "no_hidden_layer"
    factor = 4 if max(hidden) > 16 else 2
    narrower = [max(1, units // factor) for units in hidden if units > 1]
    return [with_hidden(cv.experiment, narrower)]


def no_hidden_layers(cv: CrossValidation) -> Options:
    """Linear or logistic regression, with this λ and with a firm one."""
    if not cv.experiment.model.hidden:
        return "no_hidden_layer"
    return _linear(cv.experiment)


def early_stopping(cv: CrossValidation) -> Options:
    """Weights start small, so cutting their growth short does much what a larger λ does."""
    training = cv.experiment.training
    if cv.converge or training.optimizer == "normal_equation" or training.epochs < 8:
        return "no_epochs"
    epochs = {max(1, round(_rounded(training.epochs / factor))) for factor in (5, 20)}
    return [cv.experiment.changed(training={"epochs": count}) for count in sorted(epochs)]


def class_weights(cv: CrossValidation) -> Options:
    """Balanced weights. A network may just memorise the rare rows, so a line is tried too."""
    if cv.experiment.model.class_weights == "balanced":
        return [with_class_weights(cv.experiment, "equal")]
    weighted = with_class_weights(cv.experiment, "balanced")
    return [weighted, *(_linear(weighted) if weighted.model.hidden else [])]


def other_threshold(cv: CrossValidation) -> Options:
    """Balanced error is lowest at about the positive class's share of the rows."""
    share = np.mean(cv.dataset.class_index[cv.rows] == positive_class(cv.dataset))
    others = {*THRESHOLDS, _rounded(share)} - {0, 1, cv.experiment.scoring.threshold}
    return [cv.experiment.changed(scoring={"threshold": value}) for value in sorted(others)]


def train_to_convergence(cv: CrossValidation) -> Options:
    return _if_new(cv, to_convergence(cv.experiment, cv.dataset))


def smaller_learning_rate(cv: CrossValidation) -> Options:
    training = cv.as_trained(cv.experiment).training
    if training.optimizer in ("lbfgs", "normal_equation"):
        return "no_learning_rate"
    rates = [_rounded(training.learning_rate / factor) for factor in (10, 100)]
    return [cv.experiment.changed(training={"learning_rate": rate}) for rate in rates]


def fresh_start(cv: CrossValidation) -> Options:
    """The default scaling, starting weights and optimiser, for a run that is stuck."""
    usual = cv.experiment.changed(features={"standardize": True}, model={"init": "he"})
    return _if_new(cv, usual.changed(training=default_training()))


REMEDIES = {
    "more_features": Remedy("bias", more_features),
    "polynomial_terms": Remedy("bias", polynomial_terms),
    "smaller_l2": Remedy("bias", smaller_l2),
    "larger_network": Remedy("bias", larger_network),
    "more_data": Remedy("variance", more_data),
    "fewer_features": Remedy("variance", fewer_features),
    "larger_l2": Remedy("variance", larger_l2),
    "smaller_network": Remedy("variance", smaller_network),
    "no_hidden_layers": Remedy("variance", no_hidden_layers),
    "early_stopping": Remedy("variance", early_stopping),
    "class_weights": Remedy("skew", class_weights),
    "other_threshold": Remedy("skew", other_threshold),
    "train_to_convergence": Remedy("optimiser", train_to_convergence),
    "smaller_learning_rate": Remedy("optimiser", smaller_learning_rate),
    "default_training": Remedy("optimiser", fresh_start),
}


def remedies_for(cv: CrossValidation, evidence: Evidence) -> list[str]:
    """The remedies to list. Those for the optimiser or a rare class need a reason to appear."""
    model, scoring = cv.experiment.model, cv.experiment.scoring
    is_tilted = model.class_weights == "balanced" or scoring.threshold != 0.5
    suspects = {
        "bias": True,
        "variance": True,
        "optimiser": evidence.trial.diverged or evidence.gaps.bias,
        "skew": cv.measure != "cost"
        and (is_skewed(cv.dataset) or cv.measure != "error" or is_tilted),
    }
    names = [name for name, remedy in REMEDIES.items() if suspects[remedy.cures]]
    return [name for name in names if name != "other_threshold" or len(cv.dataset.classes) == 2]


def options_for(name: str, cv: CrossValidation, evidence: Evidence) -> Options:
    if evidence.trial.diverged:
        if REMEDIES[name].cures != "optimiser":
            return "optimiser_first"
    elif evidence.is_too_few:
        return "too_few_rows"
    elif _is_pointless(name, cv, evidence):
        return "fits_by_heart"
    options = REMEDIES[name].options(cv)
    if isinstance(options, str):
        return options
    return [option for option in options if is_allowed(option, cv.dataset)] or "past_limit"


def _is_pointless(name: str, cv: CrossValidation, evidence: Evidence) -> bool:
    """On a wide table, where trials are slow, a model that fits by heart is not loosened further.

    Columns that were left out are still tried, and so is a larger network, which can be smoother.
    """
    inputs = cv.dataset.X.shape[1]
    uses_all = len(chosen_columns(cv.experiment.features, inputs)) == inputs
    loosens = name == "smaller_l2" or (name == "more_features" and uses_all)
    return loosens and fits_by_heart(evidence.trial) and inputs > MANY_INPUTS


def _linear(experiment: Experiment) -> list[Experiment]:
    linear, l2 = with_hidden(experiment, ()), experiment.model.l2
    return [with_value(linear, "l2", value) for value in sorted({l2, max(l2, FIRM_L2)})]


def _with_l2(cv: CrossValidation, *values: float) -> Options:
    distinct = {min(_rounded(value), limits.MAX_PENALTY) for value in values}
    return [with_value(cv.experiment, "l2", value) for value in sorted(distinct)]


def _if_new(cv: CrossValidation, experiment: Experiment) -> Options:
    same = cv.as_trained(experiment) == cv.as_trained(cv.experiment)
    return "already_so" if same else [experiment]


def _rounded(value: float) -> float:
    """0.3 / 10 is 0.03, not 0.030000000000000002."""
    return float(f"{value:.2g}")
