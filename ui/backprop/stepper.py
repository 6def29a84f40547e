"""Back, Next, and a button for every step. As Streamlit widgets they take too long to redraw."""

import html

import streamlit as st

from engine.inspection.trace import TraceStep
from thetalab.words import t

from ..controls.backprop import BackpropControls
from ..display import symbols
from ..web import components

KEY = "backprop_stepper"


def show(order: list[TraceStep]) -> TraceStep:
    """Draw the buttons and return the current step, which has a name such as "delta2"."""
    names = [f"{kind}{layer}" for kind, layer in order]
    current = BackpropControls.current().backprop_step
    at = names.index(current) if current in names else 0

    def button(name: str, to: int, label: str, explanation: str, more: str) -> str:
        title = html.escape(explanation)
        return f'<button id="{name}" data-pick="{to}" title="{title}" {more}>{label}</button>'

    def move(name: str, role: str, to: int) -> str:
        label, explanation = (t(f"control.backprop_{name}.{part}") for part in ("label", "help"))
        more = f'data-present="{role}"' + ("" if 0 <= to < len(order) else " disabled")
        return button(name, to, label, explanation, more)

    jumps = "".join(
        button(
            names[i],
            i,
            symbols.symbol(*step),
            t(f"backprop.step.{step.kind}", layer=step.layer),
            'aria-current="step"' if i == at else 'class="done"' if i < at else "",
        )
        for i, step in enumerate(order)
    )
    moves = move("back", "previous", at - 1) + move("next", "next", at + 1)
    components.component(KEY, "backprop/stepper.js", "backprop")(
        key=KEY,
        data={"markup": f'<nav>{moves}<span class="steps">{jumps}</span></nav>'},
        on_pick_change=lambda: BackpropControls.change(
            backprop_step=names[st.session_state[KEY]["pick"]["value"]]
        ),
    )
    return order[at]
