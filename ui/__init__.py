"""Everything on screen: the shell, controls, charts and words."""

import sys
from pathlib import Path

if __name__ == "thetalab.ui":  # Streamlit does the same for app.py, so that `engine` is found
    sys.path.insert(0, str(Path(__file__).parents[1]))
