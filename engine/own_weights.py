"""The cost, gradient and gradient check for a user's own weights and arrays, which are checked.

X is m × n and Y is m × K, a row for each example. The equations are in `model/`.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, as_matrix, require_size
from .errors import invalid_setting
from .model.gradient_check import EPSILON, GradientCheck, numerical_gradient
from .model.network import Network, unroll
from .model.objective import Objective
from .model.propagation import with_bias
from .training.parts import ObjectiveInParts


def cost_and_gradient(
    network: Network,
    thetas: Sequence[ArrayLike],
    X: ArrayLike,
    Y: ArrayLike,
    l2: float = 0.0,
    l1: float = 0.0,
) -> tuple[float, list[Array]]:
    """J, and the D matrices, shaped like `thetas`.

    network   the layers' sizes, activation and output
    thetas    a Θ matrix for each layer, with the biases in column 0
    X         m × n, with no column of ones
    Y         m × K. For classes: 0 or 1, with a column for each class if there are more than two
    l2, l1    the strength of each penalty; `l2` is the course's λ

    >>> J, D = engine.cost_and_gradient(engine.Network([1, 1]), [[[0, 0]]], [[1], [3]], [0, 1])
    >>> round(J, 3), D
    (0.693, [array([[ 0. , -0.5]])])
    """
    objective, theta = _checked(network, thetas, X, Y, l2, l1)
    cost, gradient = objective.cost_and_gradient(theta)
    return float(cost), network.roll(gradient)


def check_gradient(
    network: Network,
    thetas: Sequence[ArrayLike],
    X: ArrayLike,
    Y: ArrayLike,
    l2: float = 0.0,
    l1: float = 0.0,
    *,
    epsilon: float = EPSILON,
    sample: int = 1000,
) -> GradientCheck:
    """Compare backpropagation with central differences of J.

    network, thetas, X, Y, l2, l1   as in `cost_and_gradient`
    epsilon   how far each weight is moved, to either side
    sample    with more weights than this, a fixed random sample of them is checked

    >>> check = engine.check_gradient(engine.Network([1, 1]), [[[1, -2]]], [[1], [3]], [0, 1])
    >>> check.relative_error < 1e-7
    True
    """
    if not (0 < epsilon < np.inf and sample >= 1):
        raise invalid_setting("epsilon and sample", (epsilon, sample), "positive")
    objective, theta = _checked(network, thetas, X, Y, l2, l1)
    indices = np.sort(np.random.default_rng(0).permutation(len(theta))[:sample])
    numerical = numerical_gradient(objective, theta, indices, epsilon)
    return GradientCheck(indices, numerical, objective.gradient(theta)[indices])


def _checked(
    network: Network, thetas: Sequence[ArrayLike], X: ArrayLike, Y: ArrayLike, l2: float, l1: float
) -> tuple[Objective, Array]:
    X, Y = as_matrix(X, "X"), as_matrix(Y, "Y")
    if any(np.isscalar(theta) for theta in thetas):
        raise ValueError("thetas must be a Θ for each layer: for a flat θ, write network.roll(θ)")
    matrices = [as_matrix(theta, "thetas") for theta in thetas]
    if X.shape[1] == network.sizes[0] + 1 and (X[:, 0] == 1).all():
        raise ValueError("X must not have its column of ones: write X[:, 1:]")
    require_size("the number of columns in X", X.shape[1], network.sizes[0])
    if network.output != "linear":
        _require_zeros_and_ones(Y, network.sizes[-1])
    require_size("the shape of Y", Y.shape, (len(X), network.sizes[-1]))
    require_size("the shapes of thetas", [theta.shape for theta in matrices], network.shapes)
    for name, strength in (("l2", l2), ("l1", l1)):
        if not 0 <= strength < np.inf:
            raise invalid_setting(name, strength, "finite and not negative")
    return ObjectiveInParts(network, with_bias(X.T), Y.T, l2, l1), unroll(matrices)


def _require_zeros_and_ones(Y: Array, units: int) -> None:
    """Anything between them is a probability, and will do. Anything outside gives a senseless J."""
    if Y.min() >= 0 and Y.max() <= 1:
        return
    if np.isin(Y, (-1, 1)).all():
        advice = "for labels of -1 and 1, write (Y + 1) / 2"
    elif Y.shape[1] == 1 < units:
        advice = "for a column of labels y, write np.reshape(y, (-1, 1)) == np.unique(y)"
    else:
        advice = 'write Y == label for a class, or Network(…, output="linear") for numbers'
    raise ValueError(f"Y must hold 0 and 1, but runs from {Y.min():g} to {Y.max():g}: {advice}")
