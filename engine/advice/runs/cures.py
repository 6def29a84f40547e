"""The changes of setting that might cure a failed run. `explanation.py` tries them.

None changes the data, the features or the layers: that is a choice of model, not of training.
"""

from collections.abc import Iterator
from typing import Any

from ...experiment import Experiment
from ...model.network import Network
from ...training.optimizers import OPTIMIZERS
from ...training.target_scale import needs_target_scale

NewSettings = dict[str, Any]  # a setting's name, and its new value

# Every setting that a cure may change, the most drastic first.
SECTIONS = {
    "optimizer": "training",
    "activation": "model",
    "output": "model",
    "batch_size": "training",
    "seed": "training",
    "epochs": "training",
    "l2": "model",
    "l1": "model",
    "init": "model",
    "standardize": "features",
    "scale_to_target": "training",
    "learning_rate": "training",
}
RATES = {  # the likeliest first
    "gd": (0.3, 0.1, 1, 0.01),
    "momentum": (0.1, 0.03, 0.3, 0.003),
    "adam": (0.03, 0.01, 0.1, 0.001),
}
PENALTIES = (0.01, 0.1, 1, 10)
SOUND_EPOCHS, AMPLE_EPOCHS = 500, 1000


def setting(experiment: Experiment, name: str) -> Any:
    return getattr(getattr(experiment, SECTIONS[name]), name)


def with_changes(experiment: Experiment, changes: NewSettings) -> Experiment:
    sections: dict[str, NewSettings] = {}
    for name, value in changes.items():
        sections.setdefault(SECTIONS[name], {})[name] = value
    return experiment.changed(**sections)


def differing(experiment: Experiment, changes: NewSettings) -> NewSettings:
    """Those of `changes` that change something, in the order of SECTIONS."""
    names = (name for name in SECTIONS if name in changes)
    return {name: changes[name] for name in names if changes[name] != setting(experiment, name)}


def sound_training(experiment: Experiment) -> NewSettings:
    """A way to train these layers that seldom fails. It leaves λ to the caller."""
    hidden = experiment.model.hidden
    changes: NewSettings = {"standardize": True, "l1": 0}
    if experiment.model.output == "sigmoid_squared":
        changes["output"] = "auto"
    if hidden:
        rate = 0.03 if sum(hidden) <= 64 else 0.01 if sum(hidden) <= 200 else 0.003
        changes |= {"optimizer": "adam", "learning_rate": rate, "batch_size": None}
        changes |= {"activation": "tanh", "init": "he", "epochs": SOUND_EPOCHS}
    elif experiment.training.optimizer != "normal_equation":
        changes |= {"optimizer": "lbfgs", "epochs": 200}
    return changes


def penalty_cures(experiment: Experiment) -> Iterator[list[NewSettings]]:
    """Changes of λ₁ and λ to try. Each list holds several strengths of one idea."""
    yield [{"l1": 0}]
    yield [{"l2": l2} for l2 in PENALTIES if l2 < experiment.model.l2]
    yield [{"l2": l2} for l2 in PENALTIES if l2 > experiment.model.l2]


def single_cures(
    experiment: Experiment, network: Network, badly_scaled: bool, diverges: bool
) -> Iterator[list[NewSettings]]:
    """Single changes to try. If several would work, the first is the one offered."""
    model, training = experiment.model, experiment.training
    if needs_target_scale(network, training.optimizer):
        yield [{"scale_to_target": True}]
    if model.hidden and model.init == "zeros":
        yield [{"init": "he"}]
        return  # nothing else can tell the units apart
    if badly_scaled:
        yield [{"standardize": True}]
    for rate in RATES.get(training.optimizer, ()):
        if not (diverges and rate > training.learning_rate):
            yield [{"learning_rate": rate}]
    yield from penalty_cures(experiment)
    if not diverges:
        yield [{"epochs": max(training.epochs, AMPLE_EPOCHS)}]
    yield [{"standardize": True}]
    if model.output == "sigmoid_squared":
        yield [{"output": "auto"}]
    if training.optimizer in OPTIMIZERS:
        yield [{"batch_size": None}]
    if model.hidden:
        yield [{"activation": "tanh"}, {"init": "he"}]
        yield [{"seed": (training.seed + 1) % 2**32}]


def combined_cures(
    experiment: Experiment, network: Network, l2: float
) -> Iterator[list[NewSettings]]:
    """Everything that may be amiss put right at once, at each α, with the user's own optimiser."""
    sound, training = sound_training(experiment), experiment.training
    mended: NewSettings = {
        name: sound[name] for name in ("standardize", "l1", "init") if name in sound
    }
    mended["l2"] = l2
    if needs_target_scale(network, training.optimizer):
        mended["scale_to_target"] = True
    for rate in RATES.get(training.optimizer, [training.learning_rate]):
        yield [mended | {"learning_rate": rate}]
