"""Gradient descent on two parameters, where the whole cost can be seen."""

from ui import shell
from ui.descent import by_hand, descend, penalty, scaling, why_networks
from ui.descent.controls import DescentControls

TABS = {
    "descend": descend.single,
    "hand": by_hand.render,
    "race": descend.race,
    "scaling": scaling.render,
    "penalty": penalty.render,
    "why": why_networks.render,
}

shell.guard()
TABS[DescentControls.tabs("descent_tab")]()
