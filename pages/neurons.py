"""From one neuron to a network."""

from ui import shell
from ui.neurons import gates, hidden, neuron
from ui.neurons.controls import NeuronControls

TABS = {"neuron": neuron.render, "gates": gates.render, "hidden": hidden.render}

shell.guard()
TABS[NeuronControls.tabs("neurons_tab")]()
