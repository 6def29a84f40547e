"""All that the browser needs to turn a run's weights into pictures."""

from typing import Any

import numpy as np

from engine.arrays import Array
from engine.data.features import chosen_columns
from engine.data.targets import NumberTargets
from engine.data.toy import HALF_WIDTH, ToyRegression
from engine.training.run import Trainer

from ..core import names

MAX_POINTS = 1_000  # of each part
MAX_CELLS = 200_000  # of each part, so that wide data sends fewer rows


def describe(trainer: Trainer) -> dict[str, Any]:
    experiment, data, model = trainer.experiment, trainer.dataset, trainer.model
    columns = list(chosen_columns(experiment.features, data.X.shape[1]))
    position = {column: i for i, column in enumerate(columns)}
    features, network = model.features, model.network
    input_names = names.feature_names(experiment, data)
    targets = model.targets if isinstance(model.targets, NumberTargets) else NumberTargets()
    is_picture = data.image_order and len(columns) == data.X.shape[1]

    def points(rows: Array) -> tuple[Array, Array]:
        """Numbers are sent relative to each column's mean, which float32 may not even hold."""
        limit = min(MAX_POINTS, MAX_CELLS // len(columns))
        rows = np.sort(np.random.default_rng(0).permutation(rows)[:limit])
        X = np.nan_to_num(data.X[rows][:, columns] - features.fill[columns])
        y = np.searchsorted(data.classes, data.y[rows]) if data.is_classification else data.y[rows]
        return X, y

    train, validation = points(trainer.split.train), points(trainer.split.validation)
    scene = {
        "sizes": network.sizes,
        "activation": network.activation,
        "output": network.output,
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
        "axes": _telling_pair(*train, data.is_classification),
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


def _telling_pair(X: Array, y: Array, is_classification: bool) -> list[int]:
    """The two columns that say most about y, which make the best slice to open on."""
    if X.shape[1] <= 2:
        return list(range(X.shape[1]))
    Y = (y[:, None] == np.unique(y)).astype(float) if is_classification else y[:, None]
    Y = Y - Y.mean(axis=0)
    strength = ((X.T @ Y) ** 2).sum(axis=1) / np.maximum((X**2).sum(axis=0), 1e-300)
    return sorted(np.argsort(-strength)[:2].tolist())
