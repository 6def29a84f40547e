"""The examples as the hidden layer sees them, at each epoch of a real run."""

from functools import lru_cache

from engine.inspection.hidden_layer import PATTERNS, HiddenHistory, train_hidden_layer
from thetalab.words import t

from ..controls.neurons import DRAWN_UNITS, NeuronControls
from ..display import source_code, widgets
from ..display.measurements import Measurements, exact
from . import picture
from .tab import NeuronsTab, to_places

# These runs are so small that asking a worker would take longer than training here.
_trained = lru_cache(maxsize=32)(train_hidden_layer)


class HiddenLayer(NeuronsTab):
    @property
    def units(self) -> int:
        return self.controls.hidden_units or PATTERNS[self.controls.hidden_data].fewest_units

    @property
    def history(self) -> HiddenHistory:
        own = self.controls
        return _trained(own.hidden_data, self.units, own.hidden_activation, own.hidden_seed)

    @property
    def epoch(self) -> int:
        chosen, last = self.controls.hidden_epoch, self.history.run.epoch
        return last if chosen is None else min(chosen, last)

    def measurements(self) -> Measurements:
        run = self.history.run
        scores, m = run.scores[self.epoch], len(run.dataset)
        return {
            "examples": exact(m),
            "examples_right": exact(round(m * (1 - scores["train_error"]))),
            "cost": to_places(scores["train_cost"], 3),
        }


def render() -> None:
    view = HiddenLayer(*NeuronControls.on_screen())
    next_seed = (view.controls.hidden_seed + 1) % 2**32
    with picture.toolbar():
        pattern = NeuronControls.choose(
            "hidden_data",
            label_visibility="collapsed",
            **widgets.named("hidden_data", list(PATTERNS)),
        )
        NeuronControls.choose(
            "hidden_units",
            view.units,
            options=DRAWN_UNITS,
            format_func={n: t("control.hidden_units.count", count=n) for n in DRAWN_UNITS}.get,
            label_visibility="collapsed",
        )
        NeuronControls.choose("hidden_activation", words="activation", label_visibility="collapsed")
        widgets.button("hidden_seed", lambda: NeuronControls.change(hidden_seed=next_seed))
    run, theta = view.history
    picture.show(
        "hidden",
        {"hidden_epoch": view.epoch},
        fewest=PATTERNS[pattern].fewest_units,
        sizes=run.network.sizes,
        activation=run.network.activation,
        points=run.dataset.X.round(7).tolist(),
        labels=run.dataset.y.tolist(),
        theta=theta.astype(float).round(7).tolist(),
        costs=run.scores["train_cost"].round(7).tolist(),
    )
    source_code.show(train_hidden_layer)
