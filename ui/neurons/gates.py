"""Logic gates, with the course's weights or as puzzles."""

from engine.inspection.gates import GATES
from engine.model.propagation import forward

from ..core import presenting, source_code, widgets
from . import picture
from .controls import NeuronControls


def render() -> None:
    with picture.toolbar():
        name = NeuronControls.choose(
            "gate", wrap=True, label_visibility="collapsed", **widgets.named("gate", list(GATES))
        )
        mode = NeuronControls.choose("gate_mode", label_visibility="collapsed")
        if presenting.is_on():
            _clicker_button("previous", name, -1, ":material/chevron_left:")
            _clicker_button("next", name, 1, ":material/chevron_right:")
    gate, controls = GATES[name], NeuronControls.current()
    start = gate.theta if mode == "preset" else [0] * len(gate.theta)
    weights = controls.gate_weights or []
    picture.show(
        "gates",
        {
            "gate_weights": weights if len(weights) == len(start) else start,
            "gate_row": controls.gate_row,
        },
        gate=name,
        mode=mode,
        start=start,
        sizes=gate.network.sizes,
        activation=gate.network.activation,
        rows=gate.rows,
        targets=gate.targets,
    )
    source_code.show(forward)


def _clicker_button(role: presenting.Role, name: str, by: int, icon: str) -> None:
    names = list(GATES)
    at = names.index(name) + by
    with presenting.driven(role, "gate"):
        widgets.button(
            f"{role}_gate",
            lambda: NeuronControls.change(gate=names[at % len(names)]),
            disabled=at not in range(len(names)),
            icon=icon,
            type="tertiary",
        )
