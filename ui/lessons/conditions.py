"""Conditions on measurements, such as `outcome == 'converged' and steps < 0.2 * before.steps`.

They are parsed, never evaluated as code.
"""

import operator
import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
}
NAME = r"[a-z]\w*(?:\.\w+)?"
_NUMBER = r"-?\d+(?:\.\d+)?(?:e-?\d+)?"
_TERM = re.compile(
    rf"(?P<number>{_NUMBER})|'(?P<word>\w+)'|(?:(?P<factor>{_NUMBER}) *\* *)?(?P<name>{NAME})"
)

Operand = float | str
Lookup = Callable[[str], Operand]


class Comparison(NamedTuple):
    left: Operand
    sign: str
    right: Operand

    @property
    def holds(self) -> bool:
        is_comparable = isinstance(self.left, str) == isinstance(self.right, str)
        return is_comparable and OPERATORS[self.sign](self.left, self.right)


def comparisons(condition: str, lookup: Lookup) -> list[Comparison]:
    """Raises ValueError if it is not a condition. A chain, `0 < x < 1`, is two comparisons."""
    found = []
    for chain in re.split(r"\s+and\s+", condition):
        parts = re.split(f"({'|'.join(OPERATORS)})", chain)
        if len(parts) == 1:
            raise ValueError(condition)
        terms = pairwise(_value(part.strip(), lookup) for part in parts[::2])
        found += [Comparison(a, sign, b) for (a, b), sign in zip(terms, parts[1::2], strict=True)]
    return found


def holds(condition: str, lookup: Lookup) -> bool:
    return all(comparison.holds for comparison in comparisons(condition, lookup))


def names(condition: str) -> list[str]:
    found: list[str] = []

    def note(name: str) -> Operand:
        found.append(name)
        return 0

    comparisons(condition, note)
    return found


def _value(term: str, lookup: Lookup) -> Operand:
    match = _TERM.fullmatch(term)
    if match is None:
        raise ValueError(term)
    if not match["name"]:
        return match["word"] or float(match["number"])
    value = lookup(match["name"])
    return (
        float(match["factor"]) * value if match["factor"] and not isinstance(value, str) else value
    )
