"""Checks on the keywords that notebook users pass."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np

from .errors import invalid_setting


def require_whole(setting: str, value: object, low: int, high: int) -> None:
    if not (isinstance(value, Integral) and low <= int(value) <= high):
        raise invalid_setting(setting, value, f"a whole number from {low} to {high}")


def as_list(setting: str, points: Sequence[Any]) -> list[Any]:
    if np.ndim(points) != 1 or len(points) == 0:
        raise invalid_setting(setting, points, "a list of at least one number")
    return [point.item() if isinstance(point, np.generic) else point for point in points]
