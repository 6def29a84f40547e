"""Errors against the number of rows or against one setting. Start at `sweeps.py`."""
