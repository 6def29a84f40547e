"""What `engine.check_code` shows in a terminal or notebook. Plain text, so it needs no Plotly."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ..engine.tutor.exercises import exercise_for
from ..words import catalogue, number

if TYPE_CHECKING:
    from engine.tutor.result import CodeCheck

MOST_ENTRIES = 5
Wording = Callable[..., str]


def describe(check: CodeCheck) -> str:
    def say(key: str, **values: object) -> str:
        return catalogue(check.language)[f"tutor.{key}"].format(**values)

    lines = [say(f"slip.{slip}") for slip in check.slips] or [say("right")]
    if check.error is not None:
        lines += ["", "".join(traceback.format_exception(check.error)).rstrip()]
    elif all(call.is_cost_alone for call in check.evidence):
        lines[check.slips.index("wrong_shape")] = say("cost_alone")
        lines += ["", *_costs(check, say)]
    elif "wrong_shape" in check.slips:
        returned, size = check.evidence[-1].returned, len(check.evidence[-1].expected_gradient)
        lines += ["", say("shapes", returned=_shape(returned), size=size)]
    elif not check.ok:
        lines += ["", *_numbers(check, say)]
    return "\n".join([*lines, "", *_style(check, say)])


def _costs(check: CodeCheck, say: Wording) -> Iterator[str]:
    for call in check.evidence:
        cost = say("cost_right" if call.cost_ok else "cost_wrong")
        found, expected = (f"{J:.6g}" for J in (call.cost or 0, call.expected_cost))
        yield say("cost_call", l2=number(call.l2), cost=cost, found=found, expected=expected)


def _numbers(check: CodeCheck, say: Wording) -> Iterator[str]:
    for call in check.evidence:
        wrong, size = np.flatnonzero(~call.right_entries), len(call.right_entries)
        cost = say("cost_right" if call.cost_ok else "cost_wrong")
        gradient = say("gradient_wrong" if len(wrong) else "gradient_right", n=len(wrong), of=size)
        yield say("call", l2=number(call.l2), cost=cost, gradient=gradient)
    call = min(check.evidence, key=lambda call: call.is_right)  # the first that is wrong
    if call.is_right or call.cost is None or call.gradient is None:
        return
    wrong = np.flatnonzero(~call.right_entries)
    rows = [] if call.cost_ok else [("J", call.cost, call.expected_cost)]
    rows += [(f"grad[{i}]", call.gradient[i], call.expected_gradient[i]) for i in wrong]
    yield ""
    yield f"{'λ = ' + number(call.l2):<10}{say('columns')}"
    for name, found, expected in rows[:MOST_ENTRIES]:
        yield f"{name:<10}{found:>12.6g}{expected:>12.6g}{found / expected:>12.4g}"
    if len(rows) > MOST_ENTRIES:
        yield say("more", n=len(rows) - MOST_ENTRIES)
    if check.model == "network" and check.wrong_entries:
        yield say("blocks", blocks=", ".join(_blocks(check)))


def _blocks(check: CodeCheck) -> Iterator[str]:
    """The parts of each Θ that hold a wrong entry, as a student would slice them."""
    exercise = exercise_for(check.model)
    wrong = np.zeros(len(exercise.theta), bool)
    wrong[exercise.positions(check.style.by_columns)[check.wrong_entries]] = True
    for layer, grid in enumerate(exercise.network.roll(wrong), 1):
        biases, weights = grid[:, 0].any(), grid[:, 1:].any()
        if biases or weights:
            yield f"Theta{layer}" + (
                "" if biases and weights else "[:, 0]" if biases else "[:, 1:]"
            )


def _style(check: CodeCheck, say: Wording) -> Iterator[str]:
    style, exercise = check.style, exercise_for(check.model)
    theta, y = say(f"form.{style.theta}"), say(f"form.{style.y}")
    yield say("called", m=len(exercise.y), theta=theta, y=y)
    if style.labels:
        sizes = "-".join(map(str, exercise.network.sizes))
        order = say("by_columns" if style.by_columns else "by_rows")
        yield say("network", sizes=sizes, labels=say(f"labels.{style.labels}"), order=order)
    if check.ok:
        yield say("from_0_only" if style.labels == "from_0" else "same_way")
    if len(check.evidence) == 1:
        yield say("no_lambda")


def _shape(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_shape, value))})"
    if isinstance(value, list):
        return f"list[{len(value)}]"
    if np.ndim(value):
        return f"{type(value).__name__}{list(np.shape(value))}"
    return "None" if value is None else type(value).__name__
