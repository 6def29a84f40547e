"""Whatever leans on details that Streamlit does not promise. The CSS is in `web/app.css`.

Check both before raising the cap on Streamlit in requirements.txt.
"""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx


def came_by_history() -> bool:
    """The browser's Back or Forward started this run, so the address says what to show."""
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation


def session_manager() -> Any:
    return getattr(runtime.exists() and runtime.get_instance(), "_session_mgr", None)


def drop_expired(sessions: Any) -> int:
    """How many disconnected sessions are still waiting."""
    with sessions._storage_lock:
        return len(sessions._session_storage._cache)  # counting is what makes it drop them


@cache
def plotly_address() -> str | None:
    """Where Streamlit serves its copy of Plotly."""
    served = Path(streamlit.__file__).parent / "static"
    files = served.glob("static/js/PlotlyChart.*.js")
    return next((file.relative_to(served).as_posix() for file in files), None)


SCROLLING_PANES = '[data-testid="stSidebarContent"], [data-testid="stMain"]'
WHILE_RERUNNING = '[data-test-script-state="running"], [data-test-script-state="rerunRequested"]'
