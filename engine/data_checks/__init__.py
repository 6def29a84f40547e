"""What is wrong with the data, before any model is blamed. Start at `check.py`."""
