"""Error analysis: where a trained model goes wrong. Every result is plain data, which pickles.

Start at `held_out.py`. Nothing here reads a test row.
"""
