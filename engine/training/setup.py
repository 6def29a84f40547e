"""From settings and training rows to a model that is ready to train."""

from typing import Any

import numpy as np

from .. import limits
from ..arrays import Array
from ..data.dataset import Dataset
from ..data.features import feature_count, fit_features, require_in_range
from ..data.targets import ClassTargets, NumberTargets, Targets, cut_at
from ..errors import InputError, invalid_setting
from ..experiment import Experiment, WeightEdit
from ..measures import positive_class
from ..model.class_weights import balanced_weights
from ..model.initialization import initial_theta
from ..model.network import Network
from .fitted import Model
from .optimizers import OPTIMIZERS
from .target_scale import scales_to_target


def network_for(experiment: Experiment, dataset: Dataset) -> Network:
    """The network's shape. No weights are made, so this is also a cheap check of the settings."""
    settings, classes = experiment.model, len(dataset.classes)
    output: str = settings.output
    if output == "auto":
        output = "linear" if classes == 0 else "sigmoid" if classes == 2 else "softmax"
    if (output == "linear") == dataset.is_classification:
        raise InputError(
            "wrong_output", f"a {output} output does not suit {dataset.task}", output=output
        )
    if experiment.training.optimizer == "normal_equation" and dataset.is_classification:
        raise InputError(
            "exact_needs_regression", "normal_equation solves regression, not classification"
        )
    units = classes if classes > 2 or output == "softmax" else 1
    sizes = (feature_count(experiment.features, dataset.X.shape[1]), *settings.hidden, units)
    network = Network(sizes, settings.activation, output)
    limits.require_at_most("activations", len(dataset) * sum(sizes), limits.MAX_ACTIVATIONS)
    for edit in experiment.training.edits:
        _require_part_of(network, edit)
    return network


def _require_part_of(network: Network, edit: WeightEdit) -> None:
    layers = len(network.shapes) - (edit.j in ("off", "on"))  # an output unit cannot be off
    rows, columns = network.shapes[edit.layer - 1] if edit.layer <= layers else (0, 0)
    if isinstance(edit.value, tuple):
        fits = edit.j == "all" and [len(row) for row in edit.value] == [columns] * rows
    elif edit.j == "all":  # see files/weights.py
        raise InputError("weights_not_kept", "these weights were not kept: load their file again")
    else:
        fits = isinstance(edit.j, str) or edit.j < columns
    if edit.i > rows or not fits:
        raise invalid_setting("training.edits", tuple(edit), "a part of this network")


def precision(experiment: Experiment) -> type[np.floating[Any]]:
    """Networks train twice as fast in float32. Linear models and L-BFGS gain from float64."""
    is_network_descent = experiment.model.hidden and experiment.training.optimizer in OPTIMIZERS
    return np.float32 if is_network_descent else np.float64


def untrained_model(experiment: Experiment, dataset: Dataset, rows: Array) -> Model:
    """The starting weights, with features and targets scaled on `rows` alone."""
    network = network_for(experiment, dataset)
    targets: Targets = NumberTargets()
    class_weights = None
    if dataset.is_classification:
        targets = ClassTargets(dataset.classes, network.sizes[-1], cut_for(experiment, dataset))
        if experiment.model.class_weights == "balanced":
            class_weights = balanced_weights(targets.encode(dataset.y[rows]).T)
    elif experiment.model.hidden:
        # So that prices in dollars train at the same α as toy data.
        targets = NumberTargets.standardizing(dataset.y[rows])
    theta = initial_theta(network, experiment.model.init, experiment.training.seed)
    if scales_to_target(network, experiment.training):
        theta[0] = dataset.y[rows].mean()
    features = fit_features(experiment.features, dataset.X[rows])
    theta = theta.astype(precision(experiment))
    return Model(
        network, features, targets, theta, dataset.allow_missing, class_weights=class_weights
    )


def cut_for(experiment: Experiment, dataset: Dataset) -> float:
    """The experiment's threshold, on the second class's log-odds. Only two classes have one."""
    if len(dataset.classes) != 2:
        return 0.0
    return cut_at(experiment.scoring.threshold, positive_class(dataset))


def training_arrays(model: Model, dataset: Dataset, rows: Array) -> tuple[Array, Array]:
    """x and y as the objective takes them, refused if even their squares overflow."""
    x, y = model.columns(dataset.X[rows], dataset.y[rows], model.theta.dtype)
    with np.errstate(over="ignore"):
        require_in_range(np.square([x.min(), x.max(), y.min(), y.max()]))
    return x, y
