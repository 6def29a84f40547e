"""The measurements and the rules that all advice shares. Start at `trials.py` and `rules.py`."""
