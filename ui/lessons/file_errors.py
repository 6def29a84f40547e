"""What the TOML parser and pydantic refuse, as errors that we can word with the valid choices."""

import re
import tomllib
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from engine.errors import InputError

# Pydantic's kinds of error start with one of these. Each is worded as `lesson_wants_<value>`.
_WANTED = {
    "int": "whole",
    "float": "number",
    "finite": "number",
    "bool": "truth",
    "string": "text",
    "list": "list",
    "tuple": "list",
    "dict": "table",
    "model": "table",
}
_BOUNDS = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}


def of_syntax(source: str, error: tomllib.TOMLDecodeError) -> tuple[int | None, InputError]:
    """The number of the step that holds the fault, if any does, and the error to show."""
    lines = source.rstrip().split("\n")
    at = re.search(r"at line (\d+)", str(error))
    line = min(int(at[1]), len(lines)) if at else len(lines)
    step = sum(bool(re.match(r"\s*\[+\s*step\s*(\]|$)", text)) for text in lines[:line])
    found = InputError("lesson_syntax", str(error), line=line, text=lines[line - 1][:80])
    return step or None, found


def validated(model: type[BaseModel], fields: dict[str, Any], prefix: str) -> None:
    try:
        model(**fields)
    except ValidationError as error:
        raise of_value(model, error, prefix)[1] from None


def of_value(
    model: type[BaseModel], error: ValidationError, prefix: str = ""
) -> tuple[int | None, InputError]:
    """The number of the step that holds the fault, if any does, and the error to show."""
    # A misspelt field is reported as missing too, but the misspelling is the better clue.
    problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
    where, step = problem["loc"], None
    if where[:1] == ("step",) and len(where) > 1:
        step, where = int(where[1]) + 1, where[2:]
    field = prefix + ".".join(str(part + 1 if isinstance(part, int) else part) for part in where)
    if problem["type"] == "extra_forbidden":
        return step, unknown_field(field, _model_at(model, problem["loc"][:-1]))
    return step, _refusal(problem, field.rstrip("."))


def unknown_field(field: str, model: type[BaseModel]) -> InputError:
    known = ", ".join(about.alias or name for name, about in model.model_fields.items())
    return InputError("lesson_field", f"unknown field {field}", field=field, known=known)


def _refusal(problem: Any, field: str) -> InputError:
    kind, context = problem["type"], problem.get("ctx", {})
    cause = context.get("error")
    if isinstance(cause, InputError):
        return cause
    if kind == "missing":
        return InputError("lesson_missing", f"{field} is missing", field=field)
    details = {"field": field, "value": repr(problem["input"])[:60]}
    if kind == "literal_error":
        code, details["known"] = "one_of", context["expected"].replace(" or ", ", ")
    elif " | " in str(cause):  # a `OneOf`
        code, details["known"] = "one_of", str(cause).replace(" | ", ", ")
    elif bounds := [f"{sign} {context[key]:g}" for key, sign in _BOUNDS.items() if key in context]:
        code, details["bound"] = "bound", bounds[0]
    elif kind in ("too_long", "too_short"):
        code = "length"
        details["bound"] = (
            f"≤ {context['max_length']}" if kind == "too_long" else f"≥ {context['min_length']}"
        )
    else:
        code = _WANTED.get(kind.split("_")[0], "other")
    return InputError(f"lesson_wants_{code}", problem["msg"], **details)


def _model_at(model: type[BaseModel], where: tuple[int | str, ...]) -> type[BaseModel]:
    """The model at that place. Positions in lists and names of comparisons are passed over."""
    is_key = False
    for part in where:
        fields = {about.alias or name: about for name, about in model.model_fields.items()}
        if is_key or part not in fields:
            is_key = False
            continue
        annotation = fields[str(part)].annotation
        is_key = getattr(annotation, "__origin__", None) is dict
        model = next(filter(_is_model, _within(annotation)), model)
    return model


def _within(annotation: Any) -> list[Any]:
    return [annotation, *(found for inner in get_args(annotation) for found in _within(inner))]


def _is_model(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, BaseModel)
