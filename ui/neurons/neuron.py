"""One neuron, and one example passing through it."""

from inspect import isfunction

import streamlit as st

from engine.model.activations import ACTIVATIONS
from engine.model.outputs import OUTPUTS

from ..core import source_code
from . import picture
from .controls import FARTHEST, NeuronControls


def render() -> None:
    with picture.toolbar():
        name = NeuronControls.choose(
            "neuron_activation", words="activation", label_visibility="collapsed"
        )
        y = NeuronControls.choose(
            "neuron_y", format_func="y = {}".format, label_visibility="collapsed"
        )
        activation = ACTIVATIONS[name]
        st.markdown(f"$h = a = g(z) = {activation.g_tex}$", width="content")
        st.markdown(f"$g'(z) = {activation.slope_tex}$", width="content")
    # The logistic cost needs a probability. Any other h is held against y by its squared error.
    output = "sigmoid" if activation.g is OUTPUTS["sigmoid"].h else "linear"
    held = NeuronControls.current().model_dump(include={"neuron_theta", "neuron_x"})
    picture.show("neuron", held, activation=name, output=output, y=y, farthest=FARTHEST)
    source_code.show(*filter(isfunction, (activation.g, activation.slope, OUTPUTS[output].loss)))
