"""Widgets that edit the experiment, and the helpers that pages build their own from."""
