"""Lets a result call the code that reads, links or draws it, without importing that code.

`run.plot()` belongs on a Run, but training must not depend on Plotly or on file formats. So, as
with pandas' plotting, such a method loads the module that does its work when it is called.
"""

from importlib import import_module
from types import ModuleType
from typing import Literal

_MODULES = {
    "rows": ".files.tables.raw_rows",
    "links": ".export.address",
    "figures": "thetalab.figures.results",
    "code_check": "thetalab.figures.code_check",
}


def on_demand(name: Literal["rows", "links", "figures", "code_check"]) -> ModuleType:
    return import_module(_MODULES[name], __package__)
