"""Whether a run has failed, judged cheaply and with no claim about why: see `explanation.py`."""

from typing import Literal, NamedTuple

import numpy as np

from ...arrays import Array
from ...data.dataset import Split
from ...data.splits import stratified_order
from ...data.targets import ClassTargets
from ...experiment import Experiment
from ...model.class_weights import example_weights
from ...model.outputs import OUTPUTS
from ...model.propagation import forward
from ...training.divergence import has_diverged
from ...training.fitted import Model
from ...training.parts import parts
from ...training.run import Run, Trainer
from ...training.snapshot import Snapshot
from ...training.stack import Fit, fit_many
from ..judge import work
from .cures import sound_training, with_changes

SETTLING_EPOCHS = 20  # before this, a healthy run may still jump about
PLATEAU_EPOCHS = 200  # and before this, it may still be no better than guessing

# Each of these is a share of what guessing scores.
CHANCE = 0.9  # a training cost above this has learnt next to nothing
FAR = 0.12  # an error this far above the same model's, well trained, falls short

# It has memorised if J_cv is this many times J_train, and above this share of guessing's.
GAPS = ((3, 1.0), (1000, 0.5))

FLAT = 0.02  # the spread of h, as a share of the spread of y
QUICK_ROWS, QUICK_EPOCHS, QUICK_BUDGET = 500, 400, 6e8  # for the well-trained model


class Marks(NamedTuple):
    """How a model does, without the penalty. The held-out marks are NaN if there are no rows."""

    train_cost: float
    train_error: float
    validation_cost: float
    validation_error: float

    @classmethod
    def of(cls, model: Model, trainer: Trainer, rows: Split) -> "Marks":
        X, y = trainer.dataset.X, trainer.dataset.y
        with np.errstate(all="ignore"):
            train, validation = (model.score(X[part], y[part]) for part in rows[:2])
        return cls(*train, *validation)

    @property
    def has_held_out(self) -> bool:
        return not np.isnan(self.validation_error)

    @property
    def judged_error(self) -> float:
        return self.validation_error if self.has_held_out else self.train_error

    def is_chance(self, guess: "Marks") -> bool:
        return self.train_cost > CHANCE * guess.train_cost

    def has_gap(self, guess: "Marks") -> bool:
        return not self.is_chance(guess) and any(
            self.validation_cost > max(times * self.train_cost, share * guess.validation_cost)
            for times, share in GAPS
        )

    def behind(self, other: "Marks", guess: "Marks") -> tuple[float, float]:
        """The extra error on training and on held-out rows, as a share of guessing's."""
        train = self.train_error - other.train_error
        held_out = self.judged_error - other.judged_error
        return train / guess.train_error, held_out / guess.train_error


class RunSymptom(NamedTuple):
    code: Literal["diverged", "flat", "chance", "gap", "short"]
    marks: Marks
    other: Marks  # what shows it up: the start, guessing or the same model well trained


def find_symptom(trainer: Trainer, snapshot: Snapshot, exploded: bool = False) -> RunSymptom | None:
    """A pass or two over the data. Only the end of a poor run also costs one short training."""
    is_over = snapshot.converged or snapshot.epoch >= max(trainer.experiment.training.epochs, 1)
    if not (exploded or is_over or snapshot.epoch >= SETTLING_EPOCHS):
        return None
    if (usual := at_usual_threshold(trainer.experiment)) != trainer.experiment:
        trainer = trainer.rescored(usual)
    scores = trainer.score([snapshot])
    marks, start = (
        Marks(*(float(record[name][0]) for name in Marks._fields))
        for record in (scores, trainer.start_scores)
    )
    if exploded or has_diverged(scores, trainer.start_scores)[0]:
        return RunSymptom("diverged", marks, start)
    guess = guessing(trainer)
    has_had_time = is_over or snapshot.epoch >= PLATEAU_EPOCHS
    if marks.is_chance(guess):
        if _is_flat(trainer, snapshot.theta):
            return RunSymptom("flat", marks, guess)
        return RunSymptom("chance", marks, guess) if has_had_time else None
    if has_had_time and marks.has_gap(guess):
        return RunSymptom("gap", marks, guess)
    if is_over and marks.train_error > FAR * guess.train_error:
        reachable = _well_trained(trainer)
        if reachable and min(marks.behind(reachable, guess)) > FAR:
            return RunSymptom("short", marks, reachable)
    return None


def at_usual_threshold(experiment: Experiment) -> Experiment:
    """Training knows nothing of the threshold, so its success is judged at 0.5."""
    is_usual = experiment.scoring.threshold == 0.5
    return experiment if is_usual else experiment.changed(scoring={"threshold": 0.5})


def symptom_of(run: Run, planned: int) -> RunSymptom | None:
    """The same, for a run that has got this far towards `planned` epochs."""
    trainer = Trainer(run.experiment.changed(training={"epochs": planned}), run.dataset)
    snapshot = Snapshot(run.epoch, run.theta, converged=run.status == "converged")
    return find_symptom(trainer, snapshot, run.status == "diverged")


def guessing(trainer: Trainer) -> Marks:
    """The marks for ignoring x, and always answering with the training rows' mean."""
    if not np.ptp(trainer.y, axis=-1).any():  # nothing to learn, so only divergence can fail
        return Marks(np.inf, np.inf, np.inf, np.inf)
    model, weights = trainer.model, trainer.model.class_weights
    weighted_y = trainer.y if weights is None else example_weights(trainer.y, weights) * trainer.y
    mean = weighted_y.mean(axis=-1, keepdims=True, dtype=float)
    if not isinstance(model.targets, ClassTargets):
        z = mean
    else:
        share = mean.clip(1e-9, 1 - 1e-9)
        z = np.log(share if model.network.output == "softmax" else share / (1 - share))
    marks: list[float] = []
    for rows in trainer.split[:2]:
        y = model.targets.encode(trainer.dataset.y[rows]).T
        scores = model.output_scores(np.broadcast_to(z, y.shape), y)
        marks += [float(score.mean()) if len(rows) else np.nan for score in scores]
    if weights is not None:
        # Such a model gives up accuracy on purpose, so its errors are set beside a blind pick's.
        marks[1] = 1 - 1 / len(weights)
    return Marks(*marks)


def sample_of(trainer: Trainer, most: int) -> Split:
    """At most this many training rows, and as many held-out ones."""
    rng = np.random.default_rng(0)
    return Split(
        *(np.sort(stratified_order(trainer.dataset, rows, rng)[:most]) for rows in trainer.split)
    )


def _is_flat(trainer: Trainer, theta: Array) -> bool:
    h = OUTPUTS[trainer.model.network.output].h(trainer.objective(0).output_z(theta))
    return bool(h.std(axis=-1).sum() < FLAT * trainer.y.std(axis=-1).sum())


def _well_trained(trainer: Trainer) -> Marks | None:
    """None for a model so large that even a short training would hold up the live view."""
    rows, changes = sample_of(trainer, QUICK_ROWS), sound_training(trainer.experiment)
    changes |= {"l2": 0.03, "epochs": QUICK_EPOCHS if trainer.experiment.model.hidden else 60}
    sound = with_changes(trainer.experiment, changes)
    each = work.per_epoch(trainer.model.network, sound.training, len(rows.train))
    if each * sound.training.epochs > QUICK_BUDGET:
        return None
    (model,) = fit_many([Fit(sound, trainer.dataset, rows.train)])
    return Marks.of(model, trainer, trainer.split)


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
