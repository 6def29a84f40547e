"""Whether a run has failed, judged cheaply and with no claim about why: see `explanation.py`."""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from ...arrays import Array
from ...data.splits import fair_order
from ...model.outputs import OUTPUTS
from ...model.propagation import forward
from ...training.divergence import has_diverged
from ...training.parts import parts
from ...training.run import Run, Trainer
from ...training.snapshot import Snapshot
from ..judge import rules, work
from ..judge.cross_validation import CrossValidation, one_fold
from ..judge.guessing import guessing, one_answer
from ..judge.trials import Trial, run_trials, scored
from .cures import sound_training, with_changes

SETTLING_EPOCHS = 20  # before this, a healthy run may still jump about
PLATEAU_EPOCHS = 200  # and before this, it may still be no better than guessing
FLAT = 0.02  # the spread of h, as a share of the spread of y
QUICK_ROWS, QUICK_EPOCHS, QUICK_SECONDS = 500, 400, 0.2  # for the well-trained model


class RunSymptom(NamedTuple):
    code: Literal["diverged", "flat", "chance", "short", "last_value"]
    value: float = np.nan  # J_train for "chance", and after that the held-out error
    other: float = np.nan  # the same of what shows it up


def find_symptom(trainer: Trainer, snapshot: Snapshot, exploded: bool = False) -> RunSymptom | None:
    """What is wrong with the run at this snapshot, if anything. It is cheap to ask often."""
    is_over = snapshot.converged or snapshot.epoch >= max(trainer.experiment.training.epochs, 1)
    if not (exploded or is_over or snapshot.epoch >= SETTLING_EPOCHS):
        return None
    scores = trainer.score([snapshot])
    if exploded or has_diverged(scores, trainer.start_scores)[0]:
        return RunSymptom("diverged")
    if not np.ptp(trainer.y, axis=-1).any():  # nothing to learn, so only divergence can fail
        return None
    cv = one_fold(trainer.experiment, trainer.dataset, *trainer.split[:2])
    cost, guessed_cost = float(scores["train_cost"][0]), guessed_on_training(cv)[0]
    if rules.is_chance(cost, guessed_cost):
        if _is_flat(trainer, snapshot.theta):
            return RunSymptom("flat")
        has_had_time = is_over or snapshot.epoch >= PLATEAU_EPOCHS
        return RunSymptom("chance", cost, guessed_cost) if has_had_time else None
    return (
        _at_the_end(cv, scored(cv, [replace(trainer.model, theta=snapshot.theta)]))
        if is_over
        else None
    )


def symptom_of(run: Run, planned: int) -> RunSymptom | None:
    """The same, for a run that has got this far towards `planned` epochs."""
    trainer = Trainer(run.experiment.changed(training={"epochs": planned}), run.dataset)
    snapshot = Snapshot(run.epoch, run.theta, converged=run.status == "converged")
    return find_symptom(trainer, snapshot, run.status == "diverged")


def guessed_on_training(cv: CrossValidation) -> tuple[float, float]:
    """The cost and the error of one answer for all the training rows."""
    scores = one_answer(cv, cv.folds[0].train, cv.folds[0].train)
    return scores.mean("cost"), scores.mean(cv.measure)


def sample_of(cv: CrossValidation, most: int) -> CrossValidation:
    """At most this many training rows, and as many held-out ones."""
    rng = np.random.default_rng(0)
    train, held_out = (np.sort(fair_order(cv.dataset, rows, rng)[:most]) for rows in cv.folds[0])
    return one_fold(cv.experiment, cv.dataset, train, held_out)


def _at_the_end(cv: CrossValidation, own: Trial) -> RunSymptom | None:
    error, scale = own.validation.value, guessed_on_training(cv)[1]
    sound = _well_trained(cv) if own.train.value > rules.FAR * scale else None
    if sound and min(rules.behind(own, sound, scale)) > rules.FAR:
        return RunSymptom("short", error, sound.validation.value)
    if cv.dataset.split_kind == "time":
        guess = guessing(cv)
        if guess.kind == "last" and error >= guess.level.value:
            return RunSymptom("last_value", error, guess.level.value)
    return None


def _is_flat(trainer: Trainer, theta: Array) -> bool:
    h = OUTPUTS[trainer.model.network.output].h(trainer.objective(0).output_z(theta))
    return bool(h.std(axis=-1).sum() < FLAT * trainer.y.std(axis=-1).sum())


def _well_trained(cv: CrossValidation) -> Trial | None:
    """The same layers, briefly but soundly trained. None if even that would take too long."""
    changes = sound_training(cv.experiment)
    changes |= {"l2": 0.03, "epochs": QUICK_EPOCHS if cv.experiment.model.hidden else 60}
    sample = sample_of(cv.of(with_changes(cv.experiment, changes)), QUICK_ROWS)
    if work.seconds(sample.experiment, cv.dataset, sample.train_size) > QUICK_SECONDS:
        return None
    return scored(cv, run_trials([sample])[0].models)


@np.errstate(all="ignore")
def dead_layer(run: Run) -> tuple[int, int] | None:
    """The first hidden layer in which no example switches on half the ReLUs, and their number."""
    network, rows = run.network, run.split.train
    if network.activation != "relu":
        return None
    x, _ = run.columns(run.dataset.X[rows], run.dataset.y[rows], float)
    dead = [np.ones(units, bool) for units in network.sizes[1:-1]]
    for part in parts(network, len(rows)):
        for is_dead, z in zip(dead, forward(network, run.thetas, x[:, part])[0][:-1], strict=True):
            is_dead &= (z <= 0).all(axis=-1)
    layers = enumerate(dead, start=1)
    return next(((layer, int(off.sum())) for layer, off in layers if off.mean() >= 0.5), None)


def blown_up_by(run: Run) -> int | None:
    """The epoch of the last change of α or λ, if the run had diverged before it."""
    changes = [phase.until for phase in run.experiment.training.earlier if phase.until <= run.epoch]
    if not changes:
        return None
    then = run.scores[run.scores["epoch"] <= changes[-1]][-1]
    return changes[-1] if has_diverged(then, run.scores[0]) else None
