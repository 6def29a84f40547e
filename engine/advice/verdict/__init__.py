"""The verdict on an experiment, and the remedies that were tried. Start at `diagnosis.py`."""
