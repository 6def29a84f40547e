"""Checks on the keywords that notebook users pass."""

from collections.abc import Collection, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from . import limits
from .errors import invalid_setting


def require_whole(setting: str, value: object, low: int, high: int) -> None:
    if not (isinstance(value, Integral) and low <= int(value) <= high):
        raise invalid_setting(setting, value, f"a whole number from {low} to {high}")


def as_list(setting: str, points: Sequence[Any]) -> list[Any]:
    if np.ndim(points) != 1 or len(points) == 0:
        raise invalid_setting(setting, points, "a list of at least one number")
    return [point.item() if isinstance(point, np.generic) else point for point in points]


def require_one_of(setting: str, value: object, options: Collection[str]) -> None:
    if value not in options:
        raise invalid_setting(setting, value, f"one of {', '.join(options)}")


def as_layer_sizes(sizes: Sequence[int]) -> tuple[int, ...]:
    sizes = tuple(sizes)
    if len(sizes) < 2 or not all(isinstance(s, Integral) and s >= 1 for s in sizes):
        raise invalid_setting("sizes", sizes, "two or more positive whole numbers")
    limits.require_at_most("layers", len(sizes) - 2, limits.MAX_HIDDEN_LAYERS)
    return tuple(int(s) for s in sizes)
