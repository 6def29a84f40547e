"""Checks on the keywords that notebook users pass."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np

from .errors import InputError


def invalid(setting: str, value: object, wanted: str) -> InputError:
    shown = repr(value)[:60]
    return InputError(
        "invalid_setting", f"{setting} must be {wanted}, not {shown}", setting=setting, value=shown
    )


def require_whole(setting: str, value: object, low: int, high: int) -> None:
    if not (isinstance(value, Integral) and low <= int(value) <= high):
        raise invalid(setting, value, f"a whole number from {low} to {high}")


def as_list(setting: str, points: Sequence[Any]) -> list[Any]:
    if np.ndim(points) != 1 or len(points) == 0:
        raise invalid(setting, points, "a list of at least one number")
    return [point.item() if isinstance(point, np.generic) else point for point in points]
