"""Whatever is added to one of the engine's tables must reach the settings and the screen."""

from typing import get_args

import pytest

from engine.experiment import ActivationName, InitName, OptimizerName, OutputName
from engine.model.activations import ACTIVATIONS
from engine.model.outputs import OUTPUTS
from engine.training.loop import LOOPS
from thetalab.words import catalogue
from ui.backprop import formulas
from ui.display.text import LANGUAGES


def test_every_entry_can_be_chosen():
    assert set(get_args(ActivationName)) == set(ACTIVATIONS)
    assert set(get_args(OutputName)) == {"auto", *OUTPUTS}
    assert set(get_args(OptimizerName)) == set(LOOPS)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_entry_has_a_name(language):
    offered = {
        "activation": ACTIVATIONS,
        "output": set(OUTPUTS) - {"linear"},  # regression has no choice to make
        "optimizer": LOOPS,
        "init": get_args(InitName),
    }
    keys = {f"control.{control}.{name}" for control, names in offered.items() for name in names}
    assert keys - set(catalogue(language)) == set()


def test_every_output_has_its_formulas():
    assert set(formulas.H) == set(formulas.LOSS) == set(formulas.DELTA) == set(OUTPUTS)
