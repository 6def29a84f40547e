"""Finding a good model by cross-validation. Start at `search.py`."""
