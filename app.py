"""Theta Lab. Start it with `streamlit run app.py`."""

from ui import shell
from ui.core import cpu_queue, housekeeping, maths_threads

maths_threads.limit_to_one()
housekeeping.start()
with cpu_queue.CpuSlot():
    shell.run()
