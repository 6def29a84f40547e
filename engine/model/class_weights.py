"""Class weights: each example's loss is multiplied by the weight w of its class."""

import numpy as np

from ..arrays import Array
from .outputs import UNITS


def membership(y: Array) -> Array:
    """A row of 0s and 1s for each class. A single unit speaks for the second of two."""
    return np.concatenate([1 - y, y], axis=UNITS) if y.shape[UNITS] == 1 else y


def balanced_weights(y: Array) -> Array:
    """wₖ = m / (K mₖ), so that each of the K classes in y weighs as much as any other in all."""
    counts = membership(y).sum(axis=-1)
    K = (counts > 0).sum(axis=-1, keepdims=True)
    return np.where(counts > 0, y.shape[-1] / (K * np.maximum(counts, 1)), 1)


def example_weights(y: Array, class_weights: Array) -> Array:
    """w⁽ⁱ⁾, the weight of each example's class."""
    return (class_weights[..., None].astype(y.dtype) * membership(y)).sum(axis=UNITS)


def weighted_loss(loss: Array, y: Array, class_weights: Array | None) -> Array:
    """w · loss. With no weights every w is 1."""
    return loss if class_weights is None else example_weights(y, class_weights) * loss


def weighted_delta(delta: Array, y: Array, class_weights: Array | None) -> Array:
    """w · δ⁽ᴸ⁾, for each of the output units."""
    if class_weights is None:
        return delta
    return example_weights(y, class_weights)[..., None, :] * delta
