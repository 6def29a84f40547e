"""Theta Lab. Start it with `streamlit run app.py`."""

from ui import housekeeping, shell, turns

housekeeping.start()
with turns.Turn():
    shell.run()
