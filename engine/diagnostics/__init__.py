"""Why a model fails, and what helps. Start reading at `trials.py`, then `diagnosis.py`."""
