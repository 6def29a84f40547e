"""Calling a student's function in each of the ways that it may have been written for."""

import inspect
import io
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array
from ..model.propagation import with_bias
from .exercises import LAMBDAS, Exercise

FORMS: dict[str, Callable[[Array], Any]] = {
    "flat": np.array,
    "column": lambda values: values.reshape(len(values), -1),
    "matrix": lambda values: np.asmatrix(values.reshape(len(values), -1)),
    "row_matrix": np.asmatrix,
    "list": np.ndarray.tolist,
}
# The forms of θ, X and y, the most usual first.
LAYOUTS = [
    ("flat", "flat", "flat"),
    ("column", "flat", "column"),
    ("flat", "flat", "column"),
    ("column", "flat", "flat"),
    ("list", "list", "list"),
    ("matrix", "matrix", "matrix"),
    ("row_matrix", "matrix", "matrix"),
]


class CallStyle(NamedTuple):
    theta: str  # a key of FORMS, as are X and y
    X: str
    y: str
    labels: str | None  # of a network: "from_0", "from_1" or "one_hot"
    by_columns: bool  # whether each Θ is unrolled as Octave does it


@dataclass(frozen=True, eq=False)
class CodeCall:
    """One call. Vectors are flat, and in the student's own order of unrolling."""

    l2: float
    arguments: tuple[Any, ...]  # as they were before the call
    expected_cost: float
    expected_gradient: Array
    cost: float | None = None  # None unless it returned one number
    gradient: Array | None = None  # None unless it returned a number for each entry of θ
    returned: Any = None
    error: Exception | None = None
    changed: tuple[str, ...] = ()  # which of "theta", "X" and "y" it wrote to

    @property
    def cost_ok(self) -> bool:
        return self.cost is not None and bool(agrees(self.cost, self.expected_cost))

    @property
    def is_cost_alone(self) -> bool:
        """As exercise 1's computeCost returns it."""
        return self.cost is not None and not isinstance(self.returned, tuple | list)

    @property
    def right_entries(self) -> Array:
        return agrees(np.nan if self.gradient is None else self.gradient, self.expected_gradient)

    @property
    def is_right(self) -> bool:
        return self.cost_ok and bool(self.right_entries.all())


def agrees(found: Array | float, expected: Array | float) -> Array:
    """Loose enough for float32, or a tiny number added inside a log. Slips are far larger."""
    return np.isclose(found, expected, rtol=1e-4, atol=1e-5)


def styles(exercise: Exercise, labels: Sequence[str | None]) -> Iterator[CallStyle]:
    orders = (False, True) if exercise.is_network else (False,)
    for layout, label, order in product(LAYOUTS, labels, orders):
        yield CallStyle(*layout, label, order)


class StudentFunction:
    """It may lack λ, as in exercises 1 and 2, or have X and y elsewhere, as in exercise 5."""

    def __init__(self, function: Callable[..., Any], exercise: Exercise) -> None:
        self.function, self.exercise = function, exercise
        self.names = ["theta", "X", "y", "lambda_"]
        if exercise.is_network:
            self.names[1:1] = ["input_layer_size", "hidden_layer_size", "num_labels"]
        wanted = f"function must take ({', '.join(self.names)}) and return (J, grad)"
        if not callable(function):
            raise ValueError(f"{wanted}. Pass the function itself, with no brackets after its name")
        signature = inspect.signature(function)
        theirs = [name.lower() for name in signature.parameters]
        if {"w", "b"} <= set(theirs):
            raise ValueError(
                f"{wanted}. Wrap yours in one that passes X[:, 1:], w=theta[1:] and b=theta[0], "
                "and returns (J, np.r_[dj_db, dj_dw])"
            )
        if {"x", "y"} <= set(theirs):
            self.names = [name for name in self.names if name not in ("X", "y")]
            for place, name in sorted([(theirs.index("x"), "X"), (theirs.index("y"), "y")]):
                self.names.insert(place, name)
        self.lambdas: tuple[float, ...] = LAMBDAS
        self.keyword = _lambda_keyword(signature)
        if self.keyword or not _accepts(signature, self.names):
            self.names.remove("lambda_")
            self.lambdas = LAMBDAS if self.keyword else (0.0,)
        if not _accepts(signature, self.names, **self._keywords(0)):
            raise ValueError(f"{wanted} for this model, but it takes {signature}")

    def call(self, style: CallStyle, l2: float) -> CodeCall:
        exercise, positions = self.exercise, self.exercise.positions(style.by_columns)
        cost, gradient = exercise.objective(l2).cost_and_gradient(exercise.theta)
        with warnings.catch_warnings(action="ignore"):  # the wrong styles would fill the screen
            before = self._arguments(style, l2)
            given = deepcopy(before)
            known = (l2, tuple(before.values()), float(cost), gradient[positions])
            try:
                with redirect_stdout(io.StringIO()):
                    returned = self.function(*given.values(), **self._keywords(l2))
            except Exception as error:
                theirs = error.__traceback__ and error.__traceback__.tb_next
                return CodeCall(*known, error=error.with_traceback(theirs))
            changed = tuple(
                name
                for name in ("theta", "X", "y")
                if not np.array_equal(_numbers(given[name]), _numbers(before[name]))
            )
            is_pair = isinstance(returned, tuple | list) and len(returned) == 2
            J, grad = map(_numbers, returned if is_pair else (returned, None))
        return CodeCall(
            *known,
            cost=float(J) if J.shape == () else None,
            gradient=grad if grad.shape == gradient.shape else None,
            returned=returned,
            changed=changed,
        )

    def _keywords(self, l2: float) -> dict[str, float]:
        return {self.keyword: l2} if self.keyword else {}

    def _arguments(self, style: CallStyle, l2: float) -> dict[str, Any]:
        exercise = self.exercise
        X = exercise.X if exercise.is_network else with_bias(exercise.X.T).T
        y = {"from_1": exercise.y + 1, "one_hot": exercise.Y.T}.get(style.labels or "", exercise.y)
        sizes = ("input_layer_size", "hidden_layer_size", "num_labels")
        values = {
            "theta": FORMS[style.theta](exercise.theta[exercise.positions(style.by_columns)]),
            "X": FORMS[style.X](X),
            "y": FORMS[style.y](y),
            "lambda_": l2,
            **dict(zip(sizes, exercise.network.sizes, strict=False)),
        }
        return {name: values[name] for name in self.names}


def _lambda_keyword(signature: inspect.Signature) -> str | None:
    """The name of a keyword-only λ. Left at its default, it would make a right J look wrong."""
    names = (name for name, p in signature.parameters.items() if p.kind is p.KEYWORD_ONLY)
    return next((name for name in names if re.search("lam|lmb|reg|l2|λ", name.lower())), None)


def _accepts(signature: inspect.Signature, arguments: list[str], **keywords: float) -> bool:
    try:
        signature.bind(*arguments, **keywords)
    except TypeError:
        return False
    return True


def _numbers(value: Any) -> Array:
    """A copy with no axes of length 1, so a row or column is a vector. Empty if not numbers."""
    try:
        return np.array([] if value is None else value, dtype=float).squeeze()
    except (TypeError, ValueError):
        return np.empty(0)
