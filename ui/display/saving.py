"""The script that lets every Plotly chart be saved. Components use `save.js` themselves."""

import json
import re

from ..web import components
from .text import section


def script() -> str:
    source = components.script(*components.with_imports(components.SHARED / "save_charts.js"))
    source = re.sub(r"^export ", "", source, flags=re.MULTILINE)
    source = re.sub(r"<(?=[/\w!])", r"\\x3c", source)  # `st.html` drops a script that holds markup
    return f"(() => {{{source}\nwatchCharts({json.dumps(section('save'))});}})();"
