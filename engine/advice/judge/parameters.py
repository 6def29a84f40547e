"""The settings that a validation curve can vary."""

from typing import Any, Literal, get_args

import numpy as np

from ... import limits
from ...checks import require_one_of
from ...data.dataset import Dataset
from ...data.features import chosen_columns
from ...errors import InputError, invalid_setting
from ...experiment import Experiment, TrainingSettings
from ...training.setup import network_for, precision
from .cross_validation import CrossValidation

Parameter = Literal["degree", "l2", "width", "depth"]
PARAMETERS: tuple[Parameter, ...] = get_args(Parameter)

USUAL_VALUES: dict[Parameter, tuple[float, ...]] = {
    "degree": (1, 2, 3, 4, 5, 6, 8, 10, 12),
    "l2": (0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100),
    "width": (1, 2, 4, 8, 16, 32),
    "depth": (0, 1, 2, 3, 4),
}
NEW_LAYER_WIDTH = 8


def with_value(experiment: Experiment, parameter: str, value: float) -> Experiment:
    """Width sets every hidden layer. Depth cuts layers off, or repeats the last."""
    require_one_of("parameter", parameter, PARAMETERS)
    hidden = experiment.model.hidden
    if parameter == "degree":
        return experiment.changed(features={"degree": value})
    if parameter == "l2":
        return experiment.changed(model={"l2": value})
    if parameter == "width":
        return with_hidden(experiment, [value] * max(1, len(hidden)))
    if value not in range(limits.MAX_HIDDEN_LAYERS + 1):
        raise invalid_setting(
            "depth", value, f"a whole number from 0 to {limits.MAX_HIDDEN_LAYERS}"
        )
    longer = hidden + (hidden[-1:] or (NEW_LAYER_WIDTH,)) * int(value)
    return with_hidden(experiment, longer[: int(value)])


def with_hidden(experiment: Experiment, hidden: Any) -> Experiment:
    """Set the layers. A network cannot use the normal equation, so it gets Adam instead."""
    exact = hidden and experiment.training.optimizer == "normal_equation"
    training = default_training() if exact else {}
    return experiment.changed(model={"hidden": hidden}, training=training)


def with_class_weights(experiment: Experiment, weights: str) -> Experiment:
    """Weights and a moved threshold do the same job, so together they would do it twice."""
    return experiment.changed(model={"class_weights": weights}, scoring={"threshold": 0.5})


def default_training() -> dict[str, Any]:
    return TrainingSettings().model_dump(exclude={"seed"})


def current_value(experiment: Experiment, parameter: Parameter) -> float | None:
    """None for the width of a model with no hidden layer, or with layers of several widths."""
    hidden = experiment.model.hidden
    return {
        "degree": experiment.features.degree,
        "l2": experiment.model.l2,
        "width": hidden[0] if len(set(hidden)) == 1 else None,
        "depth": len(hidden),
    }[parameter]


def usual_values(cv: CrossValidation, parameter: Parameter) -> list[float]:
    """The usual values and the experiment's own, without those that are past a limit."""
    require_one_of("parameter", parameter, PARAMETERS)
    experiment, dataset = cv.experiment, cv.dataset
    values = {*USUAL_VALUES[parameter], current_value(experiment, parameter) or 1}
    allowed = [v for v in values if is_allowed(with_value(experiment, parameter, v), dataset)]
    if parameter == "degree" and len(allowed) > 1:
        highest = _highest_finite_degree(cv)
        allowed = [degree for degree in allowed if degree <= highest]
    return sorted(allowed)


def _highest_finite_degree(cv: CrossValidation) -> float:
    """Training squares its features, and a timestamp to the 24th power overflows."""
    features, X = cv.experiment.features, cv.dataset.X
    inputs = X[:, list(chosen_columns(features, X.shape[1]))][cv.rows]
    peak = np.nanmax(np.abs(inputs), initial=2)
    largest = np.finfo(float if features.standardize else precision(cv.experiment)).max
    return max(1, np.log(largest / len(inputs)) / (2 * np.log(peak)))


def is_allowed(experiment: Experiment, dataset: Dataset) -> bool:
    try:
        network_for(experiment, dataset)
    except InputError:
        return False
    return True


def simplest_first(parameter: Parameter, values: list[float]) -> list[float]:
    """A larger λ makes a simpler model. The other settings go the other way."""
    return sorted(values, reverse=parameter == "l2")
