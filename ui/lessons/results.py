"""One step's measurements, its right answer and whether its claims hold."""

import re

from engine.errors import InputError

from ..core.measurements import Measurement, Measurements
from . import conditions
from .lesson import Words
from .lesson_files import NumberedStep
from .views import measure

# Braces between dollar signs are TeX's.
PLACEHOLDER = re.compile(rf"\$[^$]*\$|\{{({conditions.NAME})\}}")


class StepResults:
    """Each of the step's setups is measured when one of its measurements is first needed."""

    def __init__(self, numbered: NumberedStep) -> None:
        self.numbered = numbered
        self._measured: dict[str, Measurements] = {}

    def measurements(self, setup: str = "") -> Measurements:
        if setup not in self._measured:
            self._measured[setup] = measure(self.numbered.setups[setup])
        return self._measured[setup]

    def measurement(self, name: str) -> Measurement:
        setup, _, own_name = name.rpartition(".")
        if setup not in self.numbered.setups or own_name not in self.measurements(setup):
            known = ", ".join(self.measurements())
            raise InputError("lesson_name", f"no measurement {name}", name=name, known=known)
        return self.measurements(setup)[own_name]

    def value(self, name: str) -> conditions.Operand:
        return self.measurement(name).value

    def filled(self, text: Words | str) -> str:
        return PLACEHOLDER.sub(lambda m: self.measurement(m[1]).text if m[1] else m[0], str(text))

    def right_answer(self) -> float:
        """The number to be estimated, or the position of the one option whose condition holds."""
        step = self.numbered.step
        if step.estimate:
            value = self.value(step.estimate)
            right = [] if isinstance(value, str) or value != value else [value]
        else:
            right = [i for i, o in enumerate(step.options) if conditions.holds(o.when, self.value)]
        if len(right) != 1:
            raise InputError("lesson_answers", f"{len(right)} right answers", count=len(right))
        return right[0]

    def check(self) -> None:
        """Raises InputError unless the engine bears out the whole step, in both languages."""
        step = self.numbered.step
        for words in (step.text, step.question, step.result, step.explore, step.discuss):
            self.filled(f"{words.en}\n{words.zh}")
        if step.question:
            self.right_answer()
        for claim in step.claims:
            if not conditions.holds(claim, self.value):
                raise InputError("lesson_claim", f"{claim} does not hold", claim=claim)
