"""The experiments tried on one set of data, and the student's notes, as they are stored."""

from typing import Annotated

from pydantic import Field

from ...advice.judge.scorecard import LossName
from ...experiment import Epoch, Experiment, Section
from ..tables.source import Recipe

MOST_ATTEMPTS = 50
LONGEST_NAME = 100
LONGEST_NOTES = 10_000

StoredLosses = dict[LossName, Annotated[float, Field(ge=0)]]


class AttemptScores(Section):
    epoch: Epoch
    diverged: bool = False
    train: StoredLosses
    validation: StoredLosses


class LoggedAttempt(Section):
    """Training `experiment` to its end gives the model again."""

    experiment: Experiment
    data: Annotated[str, Field(pattern="^[0-9a-f]{16}$")]  # the start of Dataset.fingerprint
    rows: Annotated[int, Field(ge=1, lt=10**9)]
    recipe: Recipe | None = None  # of own data
    at: Annotated[float, Field(ge=0)]  # when it was first tried, in seconds since 1970
    scores: AttemptScores | None = None  # None until it has been trained on its own split
    test: StoredLosses | None = None  # None unless it was looked at

    @property
    def identity(self) -> tuple[object, ...]:
        """The measure is left out, because every measure is stored."""
        e = self.experiment
        return self.data, e.split, e.features, e.model, e.training, e.scoring.threshold


class WriteUp(Section):
    name: str = Field(default="", max_length=LONGEST_NAME)
    notes: str = Field(default="", max_length=LONGEST_NOTES)


class Logbook(Section):
    attempts: tuple[LoggedAttempt, ...] = Field(default=(), max_length=MOST_ATTEMPTS)
    write_up: WriteUp = WriteUp()
    looks: int = Field(default=0, ge=0, lt=10**6)  # at the test rows of the file's experiment
