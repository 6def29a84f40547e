"""The template of an exported script. `script.py` replaces these settings with a run's own."""

from functools import partial
from itertools import islice
from types import SimpleNamespace
from typing import Any

import numpy as np

from ..arrays import Array
from ..data.features import learn_features, mean_and_scale
from ..data.targets import cut_at, decide
from ..model.class_weights import balanced_weights
from ..model.initialization import initial_theta
from ..model.network import Network
from ..model.objective import Objective
from ..model.propagation import with_bias
from ..training.edits import Edits, edited_epochs, with_edits
from ..training.loop import LOOPS
from ..training.snapshot import Snapshot

SIZES = [1, 1]  # units in each layer
ACTIVATION = "tanh"
OUTPUT = "linear"
INIT = "he"
OPTIMIZER = "gd"
SCHEDULE = [(100, 0.1, 0.0)]  # for each stretch of the run: its last epoch, α and λ
EDITS: Edits = []  # by hand: (epoch, l, i, j, value) sets Θ⁽ˡ⁾ᵢⱼ, or j switches unit i off or on
LAMBDA_1 = 0.0
CLASS_WEIGHTS = "equal"  # or "balanced"
THRESHOLD = 0.5  # of two classes, POSITIVE is predicted once its probability reaches this
POSITIVE = 1  # a position in CLASSES
BATCH_SIZE = None
SEED = 0
SCALE_TO_TARGET = False  # for linear regression by Adam
DEGREE = 1
SINES = False
STANDARDIZE = True
DTYPE = "float64"
SHOW_TEST = False  # look at the test set once, when all else is settled
INPUTS = ["x"]
TARGET = "y"
CLASSES: list[Any] = []  # a target in DATA is a position in this list, unless it is empty
DATA = "0,1,1"  # each row: its part (0 training, 1 cross-validation, 2 test), target and inputs


def by_hand(network: Network, settings: Any, start: Snapshot) -> tuple[Any, Snapshot]:
    settings.edits = EDITS
    return partial(edited_epochs, LOOPS[OPTIMIZER]), with_edits(start, network, EDITS, OPTIMIZER)


# Each plan gives the training loop and the snapshot that it starts from.
PLANS: dict[str, Any] = {
    "untouched": lambda network, settings, start: (LOOPS[OPTIMIZER], start),
    "edited": by_hand,
}


def train(network: Network, x: Array, y: Array, class_weights: Array | None) -> Snapshot:
    settings: Any = SimpleNamespace(
        optimizer=OPTIMIZER, batch_size=BATCH_SIZE, seed=SEED, scale_to_target=SCALE_TO_TARGET
    )
    last = Snapshot(0, initial_theta(network, INIT, SEED).astype(DTYPE))
    if SCALE_TO_TARGET:
        last.theta[0] = y.mean()
    loop, last = PLANS["edited" if EDITS else "untouched"](network, settings, last)
    for until, alpha, l2 in SCHEDULE:
        settings.learning_rate = alpha
        objective = Objective(network, x, y, l2, LAMBDA_1, class_weights)
        for snapshot in islice(loop(objective, settings, last), until - last.epoch):
            last = snapshot
    return last


def main() -> None:
    table = np.loadtxt(DATA.strip().splitlines(), delimiter=",", ndmin=2)
    part, target, X = table[:, 0], table[:, 1], table[:, 2:]
    training, network = part == 0, Network(SIZES, ACTIVATION, OUTPUT)
    features = learn_features(X[training], range(len(INPUTS)), DEGREE, SINES, STANDARDIZE)
    # A regression network with hidden layers learns y standardised.
    is_scaled = len(SIZES) > 2 and not CLASSES
    mean, scale = mean_and_scale(target[training]) if is_scaled else (0.0, 1.0)

    def columns(rows: Array) -> tuple[Array, Array]:
        y = (target[None, rows] - mean) / scale
        if CLASSES:  # a unit for each class, or one for the second of two
            y = y == np.arange(len(CLASSES))[-SIZES[-1] :, None]
        return with_bias(features(X[rows]).T.astype(DTYPE)), y.astype(DTYPE)

    x, y = columns(training)
    class_weights = balanced_weights(y) if CLASS_WEIGHTS == "balanced" else None
    last = train(network, x, y, class_weights)
    print("epoch", last.epoch)
    for number, name in enumerate(["train", "validation", "test"][: 3 if SHOW_TEST else 2]):
        if (rows := part == number).any():
            objective = Objective(network, *columns(rows), class_weights=class_weights)
            z = objective.output_z(last.theta)
            cost = float(objective.mean_loss(z)) * float(scale) ** 2
            predicted = decide(z, cut_at(THRESHOLD, POSITIVE))
            error = np.mean(predicted != target[rows]) if CLASSES else 2 * cost
            print(f"{name}_cost {cost:.6g}")
            print(f"{name}_error {error:.6g}")
