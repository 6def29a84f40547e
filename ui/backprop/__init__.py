"""The sections of the backpropagation page."""
