"""The Plotly figures that the app and notebooks share, with their colours and words.

Nothing here imports Streamlit. `results.py` is what `.plot()` calls.

The engine is imported as `..engine`, which is right under either of its names. Imports that only
name types say `engine`, which mypy can follow.
"""
