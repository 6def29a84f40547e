"""The Hessian of linear and logistic regression, which decides how large α may be."""

import numpy as np

from ..arrays import Array
from ..model.activations import sigmoid_slope
from ..model.objective import Objective
from ..model.propagation import hypothesis


def hessian(objective: Objective, theta: Array) -> Array:
    """H = (1/m) Σ w x xᵀ + (λ/m) I₀, where w is 1 for linear regression and h (1 − h) for logistic.

    I₀ is the identity with a 0 for the bias.
    """
    network, x = objective.network, objective.x
    h = hypothesis(network, network.roll(theta), x)
    w = 1 if network.output == "linear" else sigmoid_slope(h)
    return (w * x) @ x.T / objective.m + np.diag(network.without_biases(objective.l2_over_m))


def largest_stable_rate(H: Array) -> float:
    """α < 2 / (the largest eigenvalue of H)

    Along an eigenvector with eigenvalue c, a step multiplies the distance to the minimum by
    1 − α c. The distance shrinks only while that factor is above −1.
    """
    return float(2 / np.linalg.eigvalsh(H)[-1])


def contour_axes(H: Array) -> Array:
    """The two half-axes, as rows and the long one first, of the ellipse dᵀ H d = 1."""
    curvatures, directions = np.linalg.eigh(H)
    # The smaller eigenvalue of a nearly singular H is rounding, and may even be negative.
    floor = 1e-15 * H.diagonal().min()
    return (directions / np.sqrt(np.maximum(curvatures, floor))).T
