"""The sources of a browser component."""

import re
from functools import cache
from pathlib import Path


@cache
def script(*modules: Path) -> str:
    """An inline component is one module, so the files are joined and their imports dropped.

    It travels with every rerun, so indentation and whole-line comments go too.
    """
    joined = "\n".join(file.read_text("utf-8") for file in modules)
    return re.sub(r"^import [^;]*;$|^ *(//.*\n)?", "", joined, flags=re.MULTILINE)
