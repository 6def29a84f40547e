"""The experiments tried on the data in use, and notes on them. The visitor's browser keeps both.

A row holds settings and scores, and no weights. Going back to one is a change like any other, so
Undo takes it back.
"""

import hashlib
import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from engine.advice.judge.scorecard import Scorecard, losses, scorecard
from engine.data.dataset import Dataset
from engine.data_checks.check import check_test_rows
from engine.data_checks.findings import WildTestCells
from engine.experiment import Experiment
from engine.export.logbook import (
    LONGEST_NOTES,
    MOST_ATTEMPTS,
    AttemptScores,
    Logbook,
    LoggedAttempt,
    WriteUp,
)
from engine.export.version_2 import attempt_with_old_costs
from engine.files.tables.source import OwnData, Recipe
from engine.files.weights import with_checksums, without_weights

from ..server.cpu_queue import CpuSlot
from ..session import current_run, own_data, state
from ..session.browser_store import BrowserStore
from ..session.live_run import LiveRun, without_unreached_changes
from ..session.visitor import Memo, OptionalSlot
from . import look_counts

ATTEMPTS = BrowserStore("experiments", most=200)
WRITE_UPS = BrowserStore("write_ups", most=20)
LONGEST_RECIPE = 8_000  # characters, so that the browser's storage cannot fill up


@dataclass
class _LastRun:
    """The last run that we saw, kept so that it can be logged after the settings change."""

    run: LiveRun
    own: OwnData | None
    place: tuple[str, int] | None = None  # the run's id and playhead when it was last noted
    is_scored: bool = False
    pause: LoggedAttempt | None = None  # a row made on the way, which the run's next row replaces


_LAST_RUN = OptionalSlot[_LastRun]()
_BEHIND_TEST_SCORE = Memo[WildTestCells | None]()


def attempts() -> list[LoggedAttempt]:
    """The experiments tried on the data in use, oldest first."""
    return [attempt for _, attempt in _rows(_topic_in_use()).values()]


def current() -> LoggedAttempt | None:
    """The row of the current model, once `keep_up` has seen it."""
    run = current_run.if_begun()
    wanted = run and _attempt_at_playhead(run, None).identity
    return next((attempt for attempt in attempts() if attempt.identity == wanted), None)


def keep_up() -> None:
    """Note the run that was just left, and the current one unless it is playing."""
    last, run = _LAST_RUN.take(), current_run.if_begun()
    if last and last.run is not run:
        _note(last)
        last = None
    if run:
        _LAST_RUN.set(last := last or _LastRun(run, own_data.in_use()))
        if not run.is_playing:
            _note(last)


def note_settings() -> None:
    """Log the settings, for a page that judges them without training the playground's run."""
    if state.experiment().training.epochs:
        judged = without_weights(state.experiment())  # such pages start from fresh ones
        _put(_topic_in_use(), _attempt(judged, state.dataset(), own_data.in_use()))


def note_scores(attempt: LoggedAttempt, card: Scorecard) -> None:
    _put(_topic_in_use(), _scored(attempt, card))


def look() -> None:
    """Count a look at the current model's test score, and keep that score in its row."""
    run, own = current_run.run_on_screen(), own_data.in_use()
    look_counts.count()
    attempt = _scored(_attempt_at_playhead(current_run.recording(), own), scorecard(run))
    _put(_topic_in_use(), attempt.model_copy(update={"test": losses(run, run.split.test)}))
    behind_test_score()


def behind_test_score() -> WildTestCells | None:
    """What spoils the current model's test score, once that has been looked at."""
    attempt = current()
    if attempt is None or attempt.test is None:
        return None

    def check() -> WildTestCells | None:
        with CpuSlot():
            run = current_run.run_on_screen()
            data, test = run.dataset, run.split.test
            return check_test_rows(data, test, run.row_scores(data.X[test], data.y[test])[1])

    found = _BEHIND_TEST_SCORE.get((attempt.identity, state.dataset().from_columns), check)
    _put(_topic_in_use(), attempt.model_copy(update={"wild_test": found is not None}))
    return found


def on_this_file(own: OwnData) -> list[LoggedAttempt]:
    """The experiments tried on this file, whichever column was their target."""
    return [
        attempt
        for key, attempt in _stored_attempts("")
        if attempt.recipe and key.startswith(_topic_of(own, attempt.recipe))
    ]


def clear() -> None:
    for key, _ in _rows(_topic_in_use()).values():
        ATTEMPTS.write(key, None)
    _LAST_RUN.set(None)


def write_up() -> WriteUp:
    with suppress(ValidationError):
        return WriteUp.model_validate(WRITE_UPS.entries().get(_topic_in_use()))
    return WriteUp()


def write(**fields: str) -> None:
    WRITE_UPS.write(_topic_in_use(), write_up().model_dump() | fields)


def whole() -> Logbook:
    looks = look_counts.at_this_data()
    return Logbook(attempts=tuple(attempts()), write_up=write_up(), test_looks=looks)


def take_in(book: Logbook) -> None:
    """Add a saved file's experiments, notes and looks to those that the browser has."""
    for attempt in book.attempts:
        _put(_topic_in_use(), attempt)
    mine, theirs = write_up(), book.write_up
    if theirs != WriteUp():
        parts = [mine.notes] if theirs.notes in mine.notes else [theirs.notes]
        parts = parts if mine.notes in parts[0] else [mine.notes, theirs.notes]
        write(name=mine.name or theirs.name, notes="\n\n".join(parts)[:LONGEST_NOTES])
    look_counts.take_in(book.test_looks)


def _note(last: _LastRun) -> None:
    run = last.run
    # Weights that would have to be replayed can wait until something else wants them.
    has_weights = run.known_until(run.playhead)[-1].epoch == run.playhead
    place = run.id, run.playhead
    is_new = place != last.place
    if run.playhead == 0 or not (is_new or (has_weights and not last.is_scored)):
        return
    topic, attempt = _topic(run.experiment, last.own), _attempt_at_playhead(run, last.own)
    if is_new:
        rows, pause = _rows(topic), last.pause
        if pause and pause.identity in rows and rows[pause.identity][1].test is None:
            ATTEMPTS.write(rows.pop(pause.identity)[0], None)
        is_on_the_way = run.playhead < run.last_epoch and attempt.identity not in rows
        last.pause = attempt if is_on_the_way else None
    _put(topic, _scored(attempt, scorecard(run.run_at_playhead())) if has_weights else attempt)
    last.place, last.is_scored = place, has_weights


def _attempt_at_playhead(run: LiveRun, own: OwnData | None) -> LoggedAttempt:
    experiment = run.experiment
    if run.playhead < run.last_epoch:
        experiment = experiment.changed(training={"epochs": run.playhead})
    return _attempt(without_unreached_changes(experiment), run.trainer.dataset, own)


def _attempt(experiment: Experiment, data: Dataset, own: OwnData | None) -> LoggedAttempt:
    recipe = own.settled_recipe() if own else None
    return LoggedAttempt(
        experiment=with_checksums(experiment),
        data=data.fingerprint[:16],
        rows=len(data),
        recipe=recipe if recipe and len(recipe.model_dump_json()) <= LONGEST_RECIPE else None,
        at=time.time(),
    )


def _scored(attempt: LoggedAttempt, card: Scorecard) -> LoggedAttempt:
    return attempt.model_copy(update={"scores": AttemptScores(**card._asdict())})


def _topic_in_use() -> str:
    return _topic(state.experiment(), own_data.in_use())


def _topic(experiment: Experiment, own: OwnData | None) -> str:
    """What a log is kept under: a built-in set's name, or one file together with its target."""
    return _topic_of(own, own.settled_recipe()) if own else experiment.data.name


def _topic_of(own: OwnData, recipe: Recipe) -> str:
    about = repr((own.source.fingerprint, recipe.target, recipe.task))
    return hashlib.sha256(about.encode()).hexdigest()[:12]


def _put(topic: str, attempt: LoggedAttempt) -> None:
    key, old = _rows(topic).get(attempt.identity, (f"{topic}.{secrets.token_hex(4)}", None))
    if (new := _joined(old, attempt) if old else attempt) != old:
        ATTEMPTS.write(key, _stored(new))


def _rows(topic: str) -> dict[object, tuple[str, LoggedAttempt]]:
    """Each experiment with its storage key. If two tabs logged the same one, they are merged."""
    rows: dict[object, tuple[str, LoggedAttempt]] = {}
    for key, attempt in sorted(_stored_attempts(f"{topic}."), key=lambda row: row[1].at):
        first_key, first = rows.setdefault(attempt.identity, (key, attempt))
        if first_key != key:
            rows[attempt.identity] = first_key, (both := _joined(first, attempt))
            ATTEMPTS.write(key, None)
            ATTEMPTS.write(first_key, _stored(both))
    for identity in list(rows)[:-MOST_ATTEMPTS]:
        ATTEMPTS.write(rows.pop(identity)[0], None)
    return rows


def _stored_attempts(prefix: str) -> Iterator[tuple[str, LoggedAttempt]]:
    for key, entry in ATTEMPTS.entries().items():
        if key.startswith(prefix):
            with suppress(ValidationError):  # storage can be damaged
                yield key, _restored(entry)


def _joined(old: LoggedAttempt, new: LoggedAttempt) -> LoggedAttempt:
    test = old.test if new.test is None else new.test
    known = {"at": min(old.at, new.at), "scores": new.scores or old.scores, "test": test}
    return old.model_copy(update=known | {"wild_test": old.wild_test or new.wild_test})


def _stored(attempt: LoggedAttempt) -> dict[str, Any]:
    """`scale_to_target` is always written, because a row without it means the old default."""
    entry = attempt.model_dump(mode="json", exclude_defaults=True)
    training = entry["experiment"].setdefault("training", {})
    training["scale_to_target"] = attempt.experiment.training.scale_to_target
    return entry


def _restored(entry: object) -> LoggedAttempt:
    attempt = LoggedAttempt.model_validate(entry)
    is_written = "scale_to_target" in attempt.experiment.training.model_fields_set
    return attempt if is_written else attempt_with_old_costs(attempt)
