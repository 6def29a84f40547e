"""From one neuron to a network."""

from ui.controls.neurons import NeuronControls
from ui.neurons import gates, hidden, neuron
from ui.shell import layout

TABS = {"neuron": neuron.render, "gates": gates.render, "hidden": hidden.render}

layout.guard()
TABS[NeuronControls.tabs("neurons_tab")]()
