"""Finds a model's weights. Start at `loop.py`, which holds the training loop."""
