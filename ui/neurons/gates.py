"""Logic gates, with the course's weights or as puzzles."""

from collections.abc import Sequence

from engine.inspection.gates import GATES
from engine.model.propagation import forward

from ..controls.neurons import NeuronControls
from ..display import parts, source_code, widgets
from ..display.measurements import Measurements, exact
from . import picture
from .tab import NeuronsTab, to_places


class LogicGate(NeuronsTab):
    @property
    def start(self) -> Sequence[float]:
        preset = GATES[self.controls.gate].theta
        return preset if self.controls.gate_mode == "preset" else [0] * len(preset)

    @property
    def weights(self) -> Sequence[float]:
        given = self.controls.gate_weights or []
        return given if len(given) == len(self.start) else self.start

    def measurements(self) -> Measurements:
        gate = GATES[self.controls.gate]
        outputs = zip(gate.rows, gate.outputs(self.weights), strict=True)
        measured = {"h_" + "".join(map(str, row)): to_places(h, 2) for row, h in outputs}
        return measured | {"rows_right": exact(gate.rows_right(self.weights))}


def render() -> None:
    with picture.toolbar():
        name = NeuronControls.choose(
            "gate", wrap=True, label_visibility="collapsed", **widgets.named("gate", list(GATES))
        )
        mode = NeuronControls.choose("gate_mode", label_visibility="collapsed")
        _clicker_button("previous", name, -1, ":material/chevron_left:")
        _clicker_button("next", name, 1, ":material/chevron_right:")
    gate, view = GATES[name], LogicGate(*NeuronControls.on_screen())
    picture.show(
        "gates",
        {"gate_weights": view.weights, "gate_row": view.controls.gate_row},
        gate=name,
        mode=mode,
        start=view.start,
        sizes=gate.network.sizes,
        activation=gate.network.activation,
        rows=gate.rows,
        targets=gate.targets,
    )
    source_code.show(forward)


@parts.projector_only
def _clicker_button(role: parts.Role, name: str, by: int, icon: str) -> None:
    names = list(GATES)
    at = names.index(name) + by
    with parts.driven(role, "gate"):
        widgets.button(
            f"{role}_gate",
            lambda: NeuronControls.change(gate=names[at % len(names)]),
            disabled=at not in range(len(names)),
            icon=icon,
            type="tertiary",
        )
