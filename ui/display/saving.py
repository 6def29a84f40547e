"""The script that lets every Plotly chart be saved. Components use `save.js` themselves."""

import json
import re

from ..web import bundle
from .text import section


def script() -> str:
    source = bundle.script(*bundle.with_imports(bundle.SHARED / "save_charts.js"))
    source = re.sub(r"^export ", "", source, flags=re.MULTILINE)
    source = re.sub(r"<(?=[/\w!])", r"\\x3c", source)  # `st.html` drops a script that holds markup
    return f"(() => {{{source}\nwatchCharts({json.dumps(section('save'))});}})();"
