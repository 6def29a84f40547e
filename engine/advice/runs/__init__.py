"""What is wrong with one run, and what cures it. Start at `symptoms.py`."""
