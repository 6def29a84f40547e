"""The examples as the hidden layer sees them, at each epoch of a real run."""

from functools import lru_cache
from typing import Any

from engine.inspection.hidden_layer import PATTERNS, train_hidden_layer

from ..core import source_code, widgets
from ..core.text import t
from . import picture
from .controls import DRAWN_UNITS, NeuronControls


def render() -> None:
    seed, epoch = NeuronControls.current().hidden_seed, NeuronControls.current().hidden_epoch
    with picture.toolbar():
        pattern = NeuronControls.choose(
            "hidden_data",
            label_visibility="collapsed",
            **widgets.named("hidden_data", list(PATTERNS)),
        )
        fewest = PATTERNS[pattern].fewest_units
        units = NeuronControls.choose(
            "hidden_units",
            NeuronControls.current().hidden_units or fewest,
            options=DRAWN_UNITS,
            format_func={n: t("control.hidden_units.count", count=n) for n in DRAWN_UNITS}.get,
            label_visibility="collapsed",
        )
        activation = NeuronControls.choose(
            "hidden_activation", words="activation", label_visibility="collapsed"
        )
        widgets.button("hidden_seed", lambda: NeuronControls.change(hidden_seed=(seed + 1) % 2**32))
    scene = _scene(pattern, units, activation, seed)
    last = len(scene["costs"]) - 1
    held = {"hidden_epoch": last if epoch is None else min(epoch, last)}
    picture.show("hidden", held, fewest=fewest, **scene)
    source_code.show(train_hidden_layer)


@lru_cache(maxsize=32)
def _scene(pattern: str, units: int, activation: str, seed: int) -> dict[str, Any]:
    """A run this small is over before a worker could have been asked for it."""
    run, theta = train_hidden_layer(pattern, units, activation, seed)
    return {
        "sizes": run.network.sizes,
        "activation": activation,
        "points": run.dataset.X.round(7).tolist(),
        "labels": run.dataset.y.tolist(),
        "theta": theta.astype(float).round(7).tolist(),
        "costs": run.scores["train_cost"].round(7).tolist(),
    }
