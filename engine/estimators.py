"""`train` as scikit-learn's estimators, for pipelines, cross-validation and grid searches."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from .arrays import Array
from .data.dataset import Dataset, Task
from .experiment import Experiment
from .training.run import Run, train

_DEFAULT = Experiment()
_CHECKS: dict[str, Any] = {"dtype": float, "ensure_all_finite": "allow-nan"}


@dataclass(eq=False, repr=False)
class _Estimator(BaseEstimator):
    """Each parameter but `random_state` is the Experiment's setting of the same name."""

    hidden: Sequence[int] = _DEFAULT.model.hidden
    activation: str = _DEFAULT.model.activation
    l2: float = _DEFAULT.model.l2
    l1: float = _DEFAULT.model.l1
    init: str = _DEFAULT.model.init
    degree: int = _DEFAULT.features.degree
    sines: bool = _DEFAULT.features.sines
    standardize: bool = _DEFAULT.features.standardize
    optimizer: str = _DEFAULT.training.optimizer
    learning_rate: float = _DEFAULT.training.learning_rate
    epochs: int = _DEFAULT.training.epochs
    batch_size: int | None = _DEFAULT.training.batch_size
    random_state: int | np.random.RandomState | None = _DEFAULT.training.seed

    def predict(self, X: ArrayLike) -> Array:
        """A label or a number for each row of X, which has the columns that `fit` was given."""
        rows = self._rows(X)
        return self.run_.predict(rows)

    def _experiment(self) -> Experiment:
        """It holds no rows out: splitting is the caller's job."""
        flat = self.get_params()
        seed = flat.pop("random_state")
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31 - 1)
        sections: dict[str, dict[str, Any]] = {
            "data": {"name": "own"},
            "split": {"validation": 0, "test": 0},
            "training": {"seed": seed},
        }
        for name, value in flat.items():
            sections.setdefault(Experiment.sections_with(name)[0], {})[name] = value
        return Experiment(**sections)

    def _train(self, X: Array, y: Array, task: Task) -> Self:
        names = getattr(self, "feature_names_in_", None)
        data = Dataset(X, y, task, feature_names=names, allow_missing=True)
        self.run_: Run = train(self._experiment(), data)
        if self.run_.status == "diverged":
            warnings.warn("training diverged: lower learning_rate", ConvergenceWarning, 3)
        return self

    def _rows(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, **_CHECKS)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


@dataclass(eq=False, repr=False)
class Classifier(ClassifierMixin, _Estimator):
    """Logistic regression or a network, as a scikit-learn classifier.

    hidden, activation, l2, l1, init, output, class_weights    as in an Experiment's `model`
    degree, sines, standardize                                 as in its `features`
    optimizer, learning_rate, epochs, batch_size               as in its `training`
    threshold       of two classes, the probability at which the positive one is predicted
    random_state    seeds the starting weights and the batches

    After `fit`, `run_` is the Run, with its history, weights and plots.

    >>> from sklearn.model_selection import cross_val_score
    >>> model = engine.Classifier(hidden=(8,), l2=1.0, epochs=100)
    >>> print(cross_val_score(model, X, y, cv=3).mean() > 0.8)
    True
    """

    output: str = _DEFAULT.model.output
    class_weights: str = _DEFAULT.model.class_weights
    threshold: float = _DEFAULT.scoring.threshold

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train on every row of X (m × n numbers, NaN for a gap) and its label in y."""
        rows, labels = validate_data(self, X, y, ensure_min_samples=2, **_CHECKS)
        check_classification_targets(labels)
        self._train(rows, labels, "classification")
        self.classes_ = self.run_.dataset.classes
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """For each row of X, the probability of each of `classes_`."""
        rows = self._rows(X)
        return self.run_.predict_proba(rows)


class Regressor(RegressorMixin, _Estimator):
    """Linear regression or a network, as a scikit-learn regressor.

    hidden, activation, l2, l1, init                as in an Experiment's `model`
    degree, sines, standardize                      as in its `features`
    optimizer, learning_rate, epochs, batch_size    as in its `training`
    random_state    seeds the starting weights and the batches

    After `fit`, `run_` is the Run, with its history, weights and plots.

    >>> model = engine.Regressor(hidden=(), l2=0, optimizer="normal_equation")
    >>> model.fit([[1], [2], [3]], [3, 5, 7]).predict([[10]]).round(6)
    array([21.])
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train on every row of X (m × n numbers, NaN for a gap) and its number in y."""
        rows, targets = validate_data(self, X, y, y_numeric=True, **_CHECKS)
        return self._train(rows, targets, "regression")
