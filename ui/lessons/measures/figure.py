"""A measurement, with the digits that its page gives it."""

from typing import NamedTuple

from ...core.text import number, percent


class Figure(NamedTuple):
    value: float | str  # a str is one of the engine's codes, such as "diverged"
    text: str


Figures = dict[str, Figure]


def real(value: float, digits: int = 3) -> Figure:
    return Figure(float(value), number(float(value), digits))


def exact(value: float) -> Figure:
    """A count, or a setting."""
    return Figure(int(value), f"{int(value):,}") if value == int(value) else real(value, 6)


def share(value: float) -> Figure:
    """Its value is in per cent, as a student would type it."""
    return Figure(100 * float(value), percent(value))


def code(word: str) -> Figure:
    return Figure(word, word)
