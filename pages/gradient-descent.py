"""Gradient descent on two parameters, where the whole cost can be seen."""

from ui.controls.descent import DescentControls
from ui.descent import by_hand, descend, penalty, scaling, why_networks

TABS = {
    "descend": descend.single,
    "hand": by_hand.render,
    "race": descend.race,
    "scaling": scaling.render,
    "penalty": penalty.render,
    "why": why_networks.render,
}

TABS[DescentControls.tabs("descent_tab")]()
