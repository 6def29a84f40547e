"""A trained network. It takes raw inputs, and predicts in the user's own labels or units."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ..arrays import Array, as_matrix, require_size
from ..data.features import FeatureMap
from ..data.targets import ClassTargets, Targets
from ..errors import InputError
from ..model.class_weights import weighted_loss
from ..model.network import Network
from ..model.outputs import OUTPUTS, UNITS, softmax
from ..model.propagation import with_bias
from .divergence import Status
from .parts import output_z


class Score(NamedTuple):
    """Both are in the user's units, without the penalty. Only the cost has class weights in it."""

    cost: Array
    error: Array  # 0/1 error for classification, squared error for regression


@dataclass(frozen=True, eq=False)
class Model:
    network: Network
    features: FeatureMap = field(repr=False)
    targets: Targets = field(repr=False)
    theta: Array = field(repr=False)  # unrolled
    allow_missing: bool = field(default=False, repr=False)
    status: Status = "finished"
    class_weights: Array | None = field(default=None, repr=False)  # of its training rows

    @property
    def thetas(self) -> list[Array]:
        """The Θ matrices, with the biases in column 0. They act on the scaled features."""
        return self.network.roll(self.theta.astype(float))

    def predict(self, X: ArrayLike) -> Array:
        return self.predict_y(X)

    def predict_y(self, X: ArrayLike) -> Array:
        """Predict on the scale of `Dataset.y`. Unlike `Run.predict`, it keeps a log scale."""
        return self.targets.decode(self._last_z(X).T)

    def predict_proba(self, X: ArrayLike) -> Array:
        """m × K, classes in sorted order. K separate sigmoids are rescaled to sum to 1."""
        if not isinstance(self.targets, ClassTargets):
            raise InputError("no_probabilities", "regression has no class probabilities")
        z = self._last_z(X)
        if len(z) == 1:
            z = np.vstack([np.zeros_like(z), z])
        elif self.network.output != "softmax":
            z = -np.logaddexp(0, -z)  # log g(z)
        return softmax(z).T

    def row_scores(self, X: Array, y: Array) -> Score:
        """The loss and the error of each row."""
        return self.output_scores(*self.row_outputs(X, y))

    def row_outputs(self, X: Array, y: Array) -> tuple[Array, Array]:
        """z⁽ᴸ⁾ and y of raw rows, both K × m."""
        x, y = self.columns(X, y, float)
        with np.errstate(over="ignore", invalid="ignore"):
            return output_z(self.network, self.thetas, x), y

    def score(self, X: Array, y: Array) -> tuple[float, float]:
        """The mean cost and error, or NaN for no rows."""
        if len(y) == 0:
            return np.nan, np.nan
        cost, error = self.row_scores(X, y)
        return float(cost.mean()), float(error.mean())

    def columns(self, X: Array, y: Array, dtype: DTypeLike) -> tuple[Array, Array]:
        """Raw rows as the network takes them: x is (n + 1) × m and y is K × m."""
        with np.errstate(over="ignore"):
            return (
                with_bias(self.features(X).T.astype(dtype, copy=False)),
                self.targets.encode(y).T.astype(dtype, order="C"),
            )

    def column_scores(self, theta: Array, x: Array, y: Array) -> Score:
        """As `row_scores`, for prepared columns and any θ or stack of them."""
        with np.errstate(over="ignore", invalid="ignore"):
            z = output_z(self.network, self.network.roll(theta), x)
        return self.output_scores(z, y)

    def output_scores(self, z: Array, y: Array) -> Score:
        with np.errstate(over="ignore", invalid="ignore"):
            loss = OUTPUTS[self.network.output].loss(z, y).astype(float) * self.targets.cost_scale
            if not isinstance(self.targets, ClassTargets):
                return Score(loss, 2 * loss)
            actual = y[..., 0, :] if self.targets.units == 1 else y.argmax(axis=UNITS)
            wrong = self.targets.decide(z) != actual
            return Score(weighted_loss(loss, y, self.class_weights), wrong.astype(float))

    def _last_z(self, X: ArrayLike) -> Array:
        inputs = len(self.features.fill)
        rows = as_matrix(X, "X", self.allow_missing)
        if np.ndim(X) == 1 and inputs > 1:
            rows = rows.T  # a single example
        require_size("the number of columns in X", rows.shape[1], inputs)
        with np.errstate(over="ignore", invalid="ignore"):
            return output_z(self.network, self.thetas, with_bias(self.features(rows).T))
