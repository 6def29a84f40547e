"""Whatever leans on details that Streamlit does not promise. The CSS is in `web/streamlit.css`.

Check both before raising the cap on Streamlit in requirements.txt.
"""

from functools import cache
from pathlib import Path

import streamlit


@cache
def plotly_address() -> str | None:
    """Where Streamlit serves its copy of Plotly."""
    served = Path(streamlit.__file__).parent / "static"
    files = served.glob("static/js/PlotlyChart.*.js")
    return next((file.relative_to(served).as_posix() for file in files), None)
