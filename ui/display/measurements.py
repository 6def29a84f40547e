"""A view's named results, which its page shows and a lesson quotes with the same digits."""

from typing import NamedTuple

from thetalab.words import number, percent


class Measurement(NamedTuple):
    value: float | str  # a str is one of the engine's codes, such as "diverged"
    text: str


Measurements = dict[str, Measurement]


def real(value: float, digits: int = 3) -> Measurement:
    return Measurement(float(value), number(float(value), digits))


def exact(value: float) -> Measurement:
    """A count, or a setting."""
    return Measurement(int(value), f"{int(value):,}") if value == int(value) else real(value, 6)


def share(value: float) -> Measurement:
    """Its value is in per cent, as a student would type it."""
    return Measurement(100 * float(value), percent(value))


def code(word: str) -> Measurement:
    return Measurement(word, word)


def texts(measurements: Measurements) -> dict[str, str]:
    return {name: measurement.text for name, measurement in measurements.items()}
