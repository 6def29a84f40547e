"""Examples and their targets, checked once so that nothing downstream has to."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NamedTuple, Protocol

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .. import limits
from ..arrays import Array, as_matrix, require_size
from ..errors import InputError, invalid_setting

Task = Literal["classification", "regression"]
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Split(NamedTuple):
    """Row numbers of the three parts."""

    train: Array
    validation: Array
    test: Array


class Toy(Protocol):
    """A generator of data, which knows the true function and can draw more points."""

    def draw(self, size: int, rng: np.random.Generator) -> "Dataset": ...
    def truth(self, X: Array) -> Array: ...
    def noise_floor(self) -> float: ...


class Dataset:
    """X is m × n. y holds m labels of any sortable kind, or m numbers.

    allow_missing   NaN in X stands for a missing input, to be filled from the training rows
    given_split     parts that came with the data; they replace the experiment's shares
    image_order     for square pictures, the pixel order: "C" by rows or "F" by columns
    toy             the generator that made it, if one did
    from_columns    the table's column behind each feature: "island" for "island=Dream"
    log_of          the table's column of which y is the natural logarithm, if it is one
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        task: Task = "classification",
        *,
        feature_names: Sequence[str] | None = None,
        target_name: str = "y",
        allow_missing: bool = False,
        given_split: Split | None = None,
        image_order: Literal["C", "F"] | None = None,
        toy: Toy | None = None,
        from_columns: Sequence[str] | None = None,
        log_of: str | None = None,
    ) -> None:
        if task not in ("classification", "regression"):
            raise invalid_setting("task", task, '"classification" or "regression"')
        self.task = task
        self.X = as_matrix(X, "X", allow_missing)
        self.y = _as_targets(y, task)
        require_size("the number of rows in y", len(self.y), len(self.X))
        self.classes = _classes_of(self.y) if task == "classification" else np.empty(0)
        self.X.flags.writeable = self.y.flags.writeable = False

        n = self.X.shape[1]
        if feature_names is None:
            feature_names = ["x"] if n == 1 else [f"x{subscript(j + 1)}" for j in range(n)]
        require_size("the number of feature names", len(feature_names), n)
        self.feature_names = tuple(str(name) for name in feature_names)
        self.target_name = target_name
        self.allow_missing = allow_missing
        self.given_split = given_split
        self.image_order = image_order
        self.toy = toy
        self.from_columns = tuple(from_columns or self.feature_names)
        require_size("the number of names in from_columns", len(self.from_columns), n)
        self.log_of = log_of

    def __len__(self) -> int:
        return len(self.y)

    @property
    def is_classification(self) -> bool:
        return self.task == "classification"

    @cached_property
    def class_index(self) -> Array:
        """Each row's class, as a position in `classes`."""
        return np.searchsorted(self.classes, self.y)

    @cached_property
    def class_counts(self) -> Array:
        return np.bincount(self.class_index) if self.is_classification else np.empty(0, int)

    @property
    def target_column(self) -> str:
        return self.log_of or self.target_name

    @cached_property
    def features_by_column(self) -> dict[str, list[int]]:
        """The columns of X that each column of the table became."""
        features: dict[str, list[int]] = {}
        for j, name in enumerate(self.from_columns):
            features.setdefault(name, []).append(j)
        return features

    def in_own_units(self, y: Array) -> Array:
        """Targets or predictions as the user's table has them."""
        with np.errstate(over="ignore"):
            return np.exp(y) if self.log_of else y

    @cached_property
    def fingerprint(self) -> str:
        """The same for the same examples, task and given split, whatever the columns are called."""
        digest = hashlib.sha256(repr((self.task, self.X.shape, self.y.tolist())).encode())
        for array in (self.X, *(self.given_split or ())):
            digest.update(repr(len(array)).encode() + np.ascontiguousarray(array).tobytes())
        return digest.hexdigest()


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def _as_targets(y: ArrayLike, task: Task) -> Array:
    targets = as_matrix(y, "y") if task == "regression" else np.array(y)
    if targets.ndim == 2 and targets.shape[1] == 1:
        targets = targets[:, 0]
    require_size("the shape of y", targets.shape, targets.shape[:1] or "(m,)")
    if targets.dtype.kind == "f":
        as_matrix(targets, "y")
    # Asked of the original: NumPy turns a NaN among words into the word "nan".
    elif (missing := pd.isna(np.array(y, dtype=object)).ravel()).any():
        row = int(missing.argmax()) + 1
        raise InputError("missing_label", f"y is missing (NaN or None) in row {row}", row=row)
    return targets


def _classes_of(y: Array) -> Array:
    try:
        classes = np.unique(y)
    except TypeError:
        raise InputError("mixed_labels", "y mixes text and numbers as class labels") from None
    if len(classes) < 2:
        raise InputError(
            "single_class",
            f"y has a single class ({classes[0]}); classification needs at least two",
            label=str(classes[0]),
        )
    limits.require_at_most("classes", len(classes), limits.MAX_CLASSES)
    return classes
