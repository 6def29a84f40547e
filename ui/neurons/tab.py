"""What a tab computes from. Its page draws it, and a lesson asks for its `measurements`."""

from engine.data.dataset import Dataset
from engine.experiment import Experiment

from ..controls.neurons import NeuronControls
from ..display.measurements import Measurement


class NeuronsTab:
    def __init__(self, controls: NeuronControls, experiment: Experiment, data: Dataset) -> None:
        self.controls = controls  # the page has examples of its own


def to_places(value: float, places: int) -> Measurement:
    """With the digits that the picture shows."""
    return Measurement(float(value), f"{value:z.{places}f}")
