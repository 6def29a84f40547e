"""All that the browser needs to turn a run's weights into pictures."""

from typing import Any

import numpy as np

from engine.arrays import Array
from engine.data.features import chosen_columns
from engine.data.relevance import covariances
from engine.data.targets import NumberTargets
from engine.data.toy import HALF_WIDTH, ToyRegression
from engine.training.confusion import confusion_matrix
from engine.training.optimizers import OPTIMIZERS
from engine.training.run import Trainer
from engine.training.snapshot import Snapshot

from ..core import names

MAX_POINTS = 1_000  # of each part
MAX_CELLS = 200_000  # of each part, so that wide data sends fewer rows


def describe(trainer: Trainer) -> dict[str, Any]:
    experiment, data, model = trainer.experiment, trainer.dataset, trainer.model
    columns = _columns(trainer)
    position = {column: i for i, column in enumerate(columns)}
    features, network = model.features, model.network
    input_names = names.feature_names(experiment, data)
    targets = model.targets if isinstance(model.targets, NumberTargets) else NumberTargets()
    is_picture = data.image_order and len(columns) == data.X.shape[1]

    def points(rows: Array) -> tuple[Array, Array]:
        """Numbers are sent relative to each column's mean, which float32 may not even hold."""
        rows = _sample(trainer, rows)
        X = np.nan_to_num(data.X[rows][:, columns] - features.fill[columns])
        y = np.searchsorted(data.classes, data.y[rows]) if data.is_classification else data.y[rows]
        return X, y

    train, validation = points(trainer.split.train), points(trainer.split.validation)
    most_telling = np.argsort(-(covariances(*train, data.is_classification) ** 2).sum(axis=1))
    scene = {
        "sizes": network.sizes,
        "activation": network.activation,
        "output": network.output,
        "usesAlpha": experiment.training.optimizer in OPTIMIZERS,
        "hasGivenSplit": data.given_split is not None,
        "terms": [[position[column] for column in term] for term in features.terms],
        "sines": [position[column] for column in features.sines],
        "centre": features.fill[columns].tolist(),
        "mean": features.mean.tolist(),
        "scale": features.scale.tolist(),
        "targetMean": targets.mean,
        "targetScale": targets.scale,
        "inputs": [input_names[column] for column in columns],
        "features": features.names(input_names),
        "target": names.target_name(experiment, data),
        "classes": names.class_names(experiment, data),
        "imageOrder": data.image_order if is_picture else None,
        "axes": sorted(most_telling[:2].tolist()),
        "train": {"X": train[0], "y": train[1], "rows": len(trainer.split.train)},
        "validation": {
            "X": validation[0],
            "y": validation[1],
            "rows": len(trainer.split.validation),
        },
    }
    if isinstance(data.toy, ToyRegression) and data.X.shape[1] == 1:
        x = np.linspace(-HALF_WIDTH, HALF_WIDTH, 80)[:, None]
        scene["truth"] = np.hstack([x, data.toy.truth(x)]).tolist()
    return scene


def confusions(trainer: Trainer, frames: list[Snapshot]) -> list[Array]:
    """Each frame's confusion matrix, as the place and the count of every cell that is not 0."""
    data, model, (train, validation, _) = trainer.dataset, trainer.model, trainer.split
    if not data.is_classification or len(_columns(trainer)) <= 2:  # the picture shows it all
        return []
    rows = _sample(trainer, validation if len(validation) else train)
    x, y = model.columns(data.X[rows], data.y[rows], model.theta.dtype)
    thetas, block = np.array([frame.theta for frame in frames]), trainer.block
    matrices = (
        matrix.ravel()
        for i in range(0, len(thetas), block)
        for matrix in confusion_matrix(model.network, thetas[i : i + block], x, y)
    )
    return [np.array([cells.nonzero()[0], cells[cells > 0]]).T for cells in matrices]


def _columns(trainer: Trainer) -> list[int]:
    return list(chosen_columns(trainer.experiment.features, trainer.dataset.X.shape[1]))


def _sample(trainer: Trainer, rows: Array) -> Array:
    limit = min(MAX_POINTS, MAX_CELLS // len(_columns(trainer)))
    return np.sort(np.random.default_rng(0).permutation(rows)[:limit])
