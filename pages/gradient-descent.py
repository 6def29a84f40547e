"""Gradient descent on two parameters, where the whole cost can be seen."""

from ui import shell
from ui.core import widgets
from ui.descent import by_hand, descend, penalty, scaling, why_networks

TABS = {
    "descend": descend.single,
    "hand": by_hand.render,
    "race": descend.race,
    "scaling": scaling.render,
    "penalty": penalty.render,
    "why": why_networks.render,
}

shell.guard()
TABS[widgets.choice("descent_tab", list(TABS), label_visibility="collapsed")]()
