"""Whether the engine bears out a whole lesson file."""

import re
import zlib
from pathlib import Path

from engine.errors import InputError

from . import results
from .lesson import Lesson
from .lesson_files import Fault, NumberedStep

# The built-in lessons as the tests played them. Once edited, one is checked like a teacher's own.
TESTED = Path(__file__).with_name("tested.txt")
# Whatever was meant as a placeholder, outside TeX and code.
_BRACED = re.compile(r"\$[^$]*\$|`[^`]*`|\{( *[A-Za-z_][\w. -]*)\}|\{([a-z][\w.]*)(?![^{]*\})")


def digest(lesson: Lesson) -> str:
    return f"{zlib.crc32(lesson.model_dump_json(exclude_defaults=True).encode()):08x}"


def is_tested(lesson: Lesson) -> bool:
    return digest(lesson) in TESTED.read_text("utf-8").split()


def fault(numbered: NumberedStep) -> Fault | None:
    """This trains whatever has not been measured since the file was last saved."""
    try:
        results.measurements(numbered)
        _check_braces(numbered)
        results.check(numbered)
    except InputError as error:
        return numbered.fault(error)
    return None


def _check_braces(numbered: NumberedStep) -> None:
    """Refuse braces that look like a placeholder but would reach the student unfilled."""
    step, lesson = numbered.step, numbered.lesson
    for words in (lesson.title, lesson.summary, step.title, *step.options):
        for name in _braced(f"{words.en}\n{words.zh}"):
            raise InputError("lesson_not_filled", "no figures here", name=name, text=str(words))
    for words in step.prose:
        for name in _braced(results.filled(numbered, f"{words.en}\n{words.zh}")):
            if name in results.measurements(numbered):
                raise InputError("lesson_brace", "a brace is open", name=name)
            raise results.unknown_name(numbered, name)


def _braced(text: str) -> list[str]:
    return [closed or unclosed for closed, unclosed in _BRACED.findall(text) if closed or unclosed]
