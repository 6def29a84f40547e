"""From one neuron to a network."""

from ui.controls.neurons import NeuronControls
from ui.neurons import gates, hidden, neuron

TABS = {"neuron": neuron.render, "gates": gates.render, "hidden": hidden.render}

TABS[NeuronControls.tabs("neurons_tab")]()
