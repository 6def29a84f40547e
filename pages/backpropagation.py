"""Backpropagation, a step at a time, and how to tell whether it is right."""

from ui import shell
from ui.backprop import check, hunt, initialization, outputs, walk
from ui.core import widgets

TABS = {
    "trace": walk.render,
    "outputs": outputs.render,
    "check": check.render,
    "hunt": hunt.render,
    "init": initialization.render,
}

shell.guard()
TABS[widgets.choice("backprop_tab", list(TABS), label_visibility="collapsed")]()
