"""How often the verdict and the remedies hold on toy data, with and without its noise floor.

The truth is that of `truth.py`, on 20,000 fresh points. To tell bias from variance, the same model
is also trained on 16 times the rows: what that removes is variance, and the rest is bias.
Seeds below 100,000 were used to tune the rules, and the default seeds were not.

    python -m benchmarks.diagnosis [--designed 130] [--random 300]
"""

import argparse
from collections.abc import Iterator
from typing import Any

import numpy as np

from engine import Dataset, Experiment, train
from engine.data.named import load
from engine.data.toy import FUNCTIONS, SHAPES
from engine.training.stack import Fit, fit_many
from ui.server import maths_threads

from .truth import Claim, Losses, advice_for, claims, losses_on, noise_floor, report

TIMES_THE_ROWS = 16
FRESH_POINTS = 20_000
FIRST_UNSEEN_SEED = 100_000
EXACT = {"optimizer": "normal_equation"}

# Data, points, noise, hidden layers, degree, λ, training. Each row aims at the verdict beside it,
# but is scored against the measured truth.
DESIGNS: list[tuple[str, int, float, list[int], int, float, dict[str, Any]]] = [
    ("moons", 300, 0.08, [8], 1, 0.1, {}),  # good fit
    ("circles", 300, 0.05, [8], 1, 0.1, {}),
    ("blobs", 400, 0.5, [], 1, 0.1, {}),  # good fit, much noise
    ("sine", 200, 0.3, [8], 1, 0.1, {}),
    ("cubic", 100, 0.3, [], 3, 0, EXACT),
    ("line", 200, 1.0, [], 1, 0, EXACT),  # good fit, much noise
    ("cubic", 100, 0.02, [], 3, 0, EXACT),  # good fit, little noise
    ("plane", 60, 0.05, [], 1, 0, EXACT),
    ("cubic", 50, 0.1, [], 10, 1, EXACT),  # high bias, little noise
    ("cubic", 30, 0.1, [], 8, 0, EXACT),  # high variance, little noise
    ("xor", 300, 0.04, [], 1, 0.1, {}),  # high bias
    ("spiral", 400, 0.02, [2], 1, 0.1, {}),
    ("circles", 300, 0.05, [8], 1, 100, {}),
    ("cubic", 100, 0.3, [], 1, 0, EXACT),
    ("bumps", 300, 0.2, [], 1, 0, EXACT),
    ("sine", 150, 0.2, [8], 1, 300, {}),
    ("moons", 80, 0.3, [16, 16], 1, 0, {}),  # high variance
    ("spiral", 80, 0.04, [16, 16], 1, 0, {}),
    ("sine", 25, 0.4, [], 12, 0, EXACT),
    ("bumps", 60, 0.5, [16, 16], 1, 0, {}),
    ("spiral", 80, 0.02, [3], 1, 0, {}),  # both
    ("bumps", 40, 0.1, [], 2, 0, EXACT),
    ("spiral", 400, 0.02, [16, 16], 1, 0.03, {"epochs": 10}),  # not converged
    ("bumps", 300, 0.2, [12], 1, 0.1, {"optimizer": "gd", "learning_rate": 0.001}),
    ("cubic", 100, 0.3, [], 3, 0, {"optimizer": "gd", "learning_rate": 3}),  # diverged
    ("xor", 200, 0.1, [], 2, 100, {"optimizer": "gd", "learning_rate": 10}),
]


def experiment_of(design: tuple[Any, ...], seed: int, activation: str = "tanh") -> Experiment:
    name, size, noise, hidden, degree, l2, training = design
    return Experiment(
        data={"name": name, "size": size, "noise": noise, "seed": seed},
        split={"seed": seed},
        features={"degree": degree},
        model={"hidden": hidden, "l2": l2, "activation": activation},
        training={**training, "seed": seed},
    )


def designed_case(seed: int) -> Experiment:
    return experiment_of(DESIGNS[seed % len(DESIGNS)], seed)


def random_case(seed: int) -> Experiment:
    rng = np.random.default_rng(seed)

    def pick(*options: Any) -> Any:
        return options[rng.integers(len(options))]

    name = pick(*(SHAPES if seed % 2 else FUNCTIONS))
    hidden = pick([], [], [], [2], [4], [8], [16], [8, 8], [16, 16])
    design = (
        name,
        pick(50, 100, 200, 300, 500),
        pick(0, 0.02, 0.05, 0.1, 0.2, 0.3)
        if name in SHAPES
        else pick(0.01, 0.03, 0.1, 0.3, 0.5, 1),
        hidden,
        1 if hidden else pick(1, 1, 2, 3, 5, 8),
        pick(0, 0.01, 0.1, 1, 10),
        {"epochs": pick(20, 500, 500, 500), "learning_rate": pick(0.003, 0.03, 0.03, 0.1)},
    )
    return experiment_of(design, seed, pick("tanh", "tanh", "relu", "sigmoid"))


def fresh_sample(experiment: Experiment) -> Dataset:
    toy = load(experiment.data).toy
    assert toy is not None
    return toy.draw(FRESH_POINTS, np.random.default_rng([experiment.data.seed, 99]))


def bias_and_variance(experiment: Experiment, fresh: Dataset, error: float) -> tuple[float, float]:
    """The parts of `error` that lie above the noise floor."""
    toy = fresh.toy
    assert toy is not None
    rows = round(TIMES_THE_ROWS * 0.6 * experiment.data.size)
    many = toy.draw(rows, np.random.default_rng([experiment.data.seed, 97]))
    same_pull = experiment.changed(model={"l2": TIMES_THE_ROWS * experiment.model.l2})  # λ/m
    (model,) = fit_many([Fit(same_pull, many, np.arange(rows))])
    limit = model.score(fresh.X, fresh.y)[1]
    return limit - noise_floor(toy), error - limit


def claims_about(experiment: Experiment) -> Iterator[tuple[str, Claim]]:
    data, fresh = load(experiment.data), fresh_sample(experiment)
    losses: Losses = {}
    for floor, dataset in (("known", data), ("unknown", Dataset(data.X, data.y, data.task))):
        diagnosis = advice_for(experiment, dataset)
        tried = {experiment, *(a.experiment for a in diagnosis.attempts if a.experiment)}
        for one in tried - set(losses):
            losses[one] = losses_on(train(one), fresh, "error")
        # More data is not a model that these rows could have given.
        rivals = [losses[one] for one in losses if one.data == experiment.data]
        found = list(claims(experiment, diagnosis, losses, rivals))
        if diagnosis.verdict in ("high_bias", "high_variance"):
            bias, variance = bias_and_variance(experiment, fresh, losses[experiment].mean())
            right = (bias > variance) == (diagnosis.verdict == "high_bias")
            found.append(Claim("bias or variance: it is the larger part", right))
        yield from ((f"{floor} floor, {data.task}", claim) for claim in found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("designed", 130), ("random", 300)):
        parser.add_argument(f"--{name}", type=int, default=default, help="how many cases")
    parser.add_argument("--seed", type=int, default=FIRST_UNSEEN_SEED, help="the first seed")
    options = parser.parse_args()
    maths_threads.limit_to_one()
    cases = [designed_case(options.seed + i) for i in range(options.designed)]
    cases += [random_case(options.seed + i) for i in range(options.random)]
    print(report([row for case in cases for row in claims_about(case)]))


if __name__ == "__main__":
    main()
