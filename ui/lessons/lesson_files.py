"""The lessons on this server: the built-in ones, and any in the folder THETALAB_LESSONS names."""

import os
import tomllib
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from engine.data.named import load
from engine.data.splits import split_rows
from engine.errors import InputError
from engine.training.setup import network_for

from .lesson import Lesson, Setup, Step

LIBRARY = Path(__file__).parent / "library"


class Fault(NamedTuple):
    file: str
    step: int | None
    error: InputError


class NumberedStep(NamedTuple):
    """One step of one lesson."""

    name: str  # of the lesson's file, without .toml
    lesson: Lesson
    number: int  # from 1
    setups: dict[str, Setup]

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number - 1]

    @property
    def key(self) -> str:
        return f"{self.name}/{self.number}"

    def fault(self, error: InputError) -> Fault:
        return Fault(f"{self.name}.toml", self.number, error)


def lessons() -> dict[str, list[NumberedStep] | Fault]:
    """A file is read again when it changes, so a teacher need not restart the server."""
    folders = [LIBRARY, Path(os.environ.get("THETALAB_LESSONS") or LIBRARY)]
    files = [
        file for folder in dict.fromkeys(folders) for file in sorted(folder.glob("[!.]*.toml"))
    ]
    return {file.stem: _read(file, file.stat().st_mtime_ns) for file in files if file.is_file()}


@lru_cache(maxsize=128)
def _read(file: Path, version: int) -> list[NumberedStep] | Fault:
    steps: list[NumberedStep] = []
    lesson = None
    try:
        lesson = Lesson(**tomllib.loads(file.read_text("utf-8-sig")))
        for number, step in enumerate(lesson.steps, 1):
            setups = lesson.setups(step)
            for _, experiment, _ in setups.values():
                network_for(experiment, load(experiment.data))
                split_rows(load(experiment.data), experiment.split)
            steps.append(NumberedStep(file.stem, lesson, number, setups))
    except UnicodeDecodeError:
        return Fault(file.name, None, InputError("lesson_encoding", "not UTF-8"))
    except (OSError, tomllib.TOMLDecodeError) as error:
        cause = getattr(error, "strerror", str(error))
        return Fault(file.name, None, InputError("lesson_syntax", cause, cause=cause))
    except ValidationError as error:
        return _first_fault(file, len(steps) + 1 if lesson else None, error)
    except InputError as error:
        return Fault(file.name, len(steps) + 1, error)
    return steps


def _first_fault(file: Path, step: int | None, error: ValidationError) -> Fault:
    # A misspelt field is reported as missing too, but the misspelling is the better clue.
    problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
    where = problem["loc"]
    if where[:1] == ("step",) and len(where) > 1:
        step, where = int(where[1]) + 1, where[2:]
    field = ".".join(str(part + 1 if isinstance(part, int) else part) for part in where)
    cause = problem.get("ctx", {}).get("error")
    if isinstance(cause, InputError):
        found = cause
    elif problem["type"] == "missing":
        found = InputError("lesson_missing", f"{field} is missing", field=field)
    elif problem["type"] == "extra_forbidden":
        found = InputError("unknown_setting", f"unknown setting {field}", setting=field)
    else:
        value, hint = repr(problem["input"])[:60], str(cause or problem["msg"])
        found = InputError("lesson_value", hint, field=field, value=value, hint=hint)
    return Fault(file.name, step, found)
