"""The page that goes from one neuron to a network."""
