"""Underfitting, overfitting and a good fit, for each kind of task."""

from engine.experiment import Experiment


def _polynomial(size: int, degree: int, l2: float = 0) -> Experiment:
    return Experiment(
        data={"name": "cubic", "size": size, "noise": 0.5, "seed": 4},
        features={"degree": degree},
        model={"hidden": [], "l2": l2},
        training={"optimizer": "normal_equation"},
    )


def _network(noise: float, hidden: list[int], l2: float) -> Experiment:
    return Experiment(
        data={"name": "moons", "size": 300, "noise": noise, "seed": 1},
        model={"hidden": hidden, "l2": l2},
    )


EXAMPLES = {
    "regression": {
        "underfit": _polynomial(300, 1),
        "overfit": _polynomial(30, 12, l2=0.001),
        "good_fit": _polynomial(300, 3),
    },
    "classification": {
        "underfit": _network(0.08, [], 0.1),
        "overfit": _network(0.25, [16, 16], 0),
        "good_fit": _network(0.12, [8], 0.1),
    },
}
