"""Quick, flexible models from scikit-learn, to learn how low the error on some data can go."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...arrays import Array
from ...data.dataset import Dataset
from ...data.features import fit_features
from ...data.splits import Fold
from ...experiment import FeatureSettings
from .progress import Progress, in_parts, part
from .scores import target_columns

# Kernel ridge takes time in the cube of its rows, so each model sees a sample of big data.
MAX_TRAIN_ROWS = 800
MAX_VALIDATION_ROWS = 600
NEIGHBOURS = (1, 3, 9, 27)
KERNEL_SHARPNESS = (0.06, 0.25, 1, 4, 16)  # γ, in units of 1 / (the number of inputs)
PENALTIES = (0.003, 0.1, 1)
TREES = 30


def reference_fold(dataset: Dataset, fold: Fold, favour_the_rare: bool) -> Fold:
    """For rare classes, training takes a row of each class in turn, and more rows are held out."""
    train, held_out = fold.train, MAX_VALIDATION_ROWS
    if favour_the_rare:
        place_in_class = pd.Series(train).groupby(dataset.class_index[train]).cumcount()
        train, held_out = train[np.argsort(place_in_class.to_numpy(), kind="stable")], 4 * held_out
    return Fold(train[:MAX_TRAIN_ROWS], fold.validation[:held_out])


def reference_predictions(
    dataset: Dataset, fold: Fold, on_progress: Progress
) -> Iterator[tuple[str, Array]]:
    """Each model's family, and what it predicts for the held-out rows, from all the inputs.

    Classes are regressed as one-hot columns, so that a prediction is a share for each class.
    """
    from scipy.linalg import cho_factor, cho_solve
    from sklearn.linear_model import Ridge
    from sklearn.metrics.pairwise import euclidean_distances
    from sklearn.tree import ExtraTreeRegressor

    standardize = fit_features(FeatureSettings(), dataset.X[fold.train])
    X, held_out = standardize(dataset.X[fold.train]), standardize(dataset.X[fold.validation])
    held_out = held_out.clip(-1e6, 1e6)  # the trees work in float32
    Y = target_columns(dataset, fold.train)
    mean, shape = Y.mean(axis=0), (len(held_out), -1)
    Y = Y - mean

    yield "linear", mean + Ridge(alpha=0.1).fit(X, Y).predict(held_out).reshape(shape)

    within = euclidean_distances(X, squared=True)
    across = euclidean_distances(held_out, X, squared=True)
    nearest = across.argsort(axis=1)
    for k in NEIGHBOURS:
        yield "neighbours", mean + Y[nearest[:, :k]].mean(axis=1)

    for sharpness, report in in_parts(KERNEL_SHARPNESS, part(on_progress, 0, 0.5)):
        # The floor keeps denormal numbers, which are very slow, out of the solver.
        kernel, to_held_out = (
            np.exp(np.maximum(-sharpness / X.shape[1] * squares, -30))
            for squares in (within, across)
        )
        for penalty, _ in in_parts(PENALTIES, report):
            # Kernel ridge. scikit-learn's gives the same, and takes several times as long.
            matrix = kernel.copy().T  # the same matrix, in the order that LAPACK works in
            matrix[np.diag_indices(len(X))] += penalty
            factor = cho_factor(matrix, lower=True, overwrite_a=True, check_finite=False)
            yield "kernel", mean + to_held_out @ cho_solve(factor, Y, check_finite=False)

    forest = mean
    for seed, _ in in_parts(range(TREES), part(on_progress, 0.5, 1)):
        tree = ExtraTreeRegressor(
            min_samples_leaf=2, max_features=min(X.shape[1], 12), random_state=seed
        )
        forest = forest + tree.fit(X, Y).predict(held_out).reshape(shape) / TREES
    yield "trees", forest
