"""Own data with its history: the bytes that came in, and every choice made about them since."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, Field

from ...data.dataset import Task
from ...errors import InputError
from ...experiment import Section
from ...limits import require_at_most
from . import limits
from .cleaning import Bounds
from .columns import Kind
from .encoding import Encoded, default_inputs, encode
from .options import Line, ReadOptions
from .reader import read_table
from .split_columns import AT_RANDOM, SplitColumns
from .table import Table

Origin = Literal["file", "pasted", "drawn"]


class Recipe(Section):
    """From bytes to a Dataset. Whatever is None is guessed."""

    reading: ReadOptions = ReadOptions()
    edits: tuple[tuple[Line, str, str], ...] = Field(default=(), max_length=limits.MAX_EDITS)
    removed: tuple[Line, ...] = Field(default=(), max_length=limits.MAX_EDITS)
    target: str | None = None
    inputs: tuple[str, ...] | None = None
    task: Task | None = None
    kinds: dict[str, Kind] = Field(default_factory=dict)
    log: tuple[str, ...] = ()
    bounds: dict[str, Bounds] = Field(default_factory=dict)
    distinct: tuple[str, ...] = ()  # a row that repeats an earlier one in all of these is dropped
    accepted: tuple[tuple[str, str], ...] = ()  # findings that the user calls fine: code, column
    split: SplitColumns | None = None


def _with_split(recipe: Recipe) -> Recipe:
    return recipe if recipe.split else recipe.model_copy(update={"split": AT_RANDOM})


# In a link, a file or a browser. Before version 3 it named no split, and meant a random one.
StoredRecipe = Annotated[Recipe, AfterValidator(_with_split)]


@dataclass(frozen=True, eq=False)
class Source:
    origin: Origin
    name: str
    content: bytes
    recipe: Recipe = Recipe()  # noqa: RUF009  (it is frozen)

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    def changed(self, **choices: Any) -> "Source":
        for name in ("edits", "removed"):
            require_at_most("edits", len(choices.get(name, ())), limits.MAX_EDITS)
        return replace(self, recipe=Recipe(**dict(self.recipe) | choices))

    def decoded_as(self, encoding: str, names: Sequence[str]) -> "Source":
        """Edits and choices stay with their columns, whose present `names` may change."""
        recipe, reading = self.recipe, self.recipe.reading.changed(encoding=encoding)
        renamed = list(self.changed(reading=reading).read().cells)
        if len(renamed) != len(names):
            raise InputError("wrong_encoding", f"{encoding} gives other columns", encoding=encoding)
        new = dict(zip(names, renamed, strict=True))
        marks = {new.get(name, name): mark for name, mark in reading.marks.items()}
        split = recipe.split and {role: new.get(name, name) for role, name in recipe.split}
        return self.changed(
            reading=reading.changed(marks=marks),
            edits=[(line, new[name], text) for line, name, text in recipe.edits],
            target=new.get(recipe.target or ""),
            inputs=recipe.inputs and [new.get(name, name) for name in recipe.inputs],
            kinds={new.get(name, name): kind for name, kind in recipe.kinds.items()},
            log=[new.get(name, name) for name in recipe.log],
            bounds={new.get(name, name): pair for name, pair in recipe.bounds.items()},
            distinct=[new.get(name, name) for name in recipe.distinct],
            accepted=[(code, new.get(name, name)) for code, name in recipe.accepted],
            split=split,
        )

    def read(self) -> Table:
        """The table before any edits. This is the slow step."""
        return read_table(self.content, **dict(self.recipe.reading))


class OwnData(NamedTuple):
    source: Source
    table: Table  # with the edits made
    encoded: Encoded

    @classmethod
    def load(cls, source: Source, table: Table | None = None) -> "OwnData":
        recipe = source.recipe
        table = table or source.read().edited(recipe.edits, recipe.removed)
        choices = recipe.target, recipe.inputs, recipe.task, recipe.kinds
        split = recipe.split or table.default_split(recipe.target, recipe.task, recipe.kinds)
        encoded = encode(table, *choices, recipe.log, recipe.bounds, recipe.distinct, split)
        return cls(source, table, encoded)

    def settled_recipe(self) -> Recipe:
        """With the guesses written in, so that a version that guesses better gets the same data."""
        return self.with_choices_settled().changed(reading=self.table.settled).recipe

    def needed_splits(self) -> list[SplitColumns]:
        """The safest first."""
        data = self.encoded.dataset
        return self.table.needed_splits(data.target_column, data.task, self.source.recipe.kinds)

    def with_split(self, split: SplitColumns) -> Source:
        """The id of a group stops being an input. Inputs that were guessed are guessed again."""
        target, inputs = self.encoded.dataset.target_column, [s.name for s in self.encoded.inputs]
        if inputs == default_inputs(self.table, target, self.encoded.split):
            inputs = default_inputs(self.table, target, split)
        elif not split.time:
            inputs = [name for name in inputs if name != split.group]
        return self.with_choices_settled().changed(split=split, inputs=inputs)

    def with_choices_settled(self) -> Source:
        """So that a change to the rows cannot change the guess at the target, inputs or split."""
        dataset, inputs = self.encoded.dataset, self.encoded.inputs
        return self.source.changed(
            target=dataset.target_column,
            inputs=[spec.name for spec in inputs],
            task=dataset.task,
            kinds=self.source.recipe.kinds | {s.name: s.dates for s in inputs if s.dates},
            split=self.encoded.split,
        )
