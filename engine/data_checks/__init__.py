"""Finds faults in the data itself, which no choice of model can fix. Start at `check.py`."""
