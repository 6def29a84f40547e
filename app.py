"""Theta Lab. Start it with `streamlit run app.py`."""

from ui import housekeeping, shell

housekeeping.start()
shell.run()
