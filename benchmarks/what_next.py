"""All that What next? computes, the verdict and every remedy, on 1,000 rows of 60 inputs.

Times are processor time on one core. With `--beside`, another checkout does the same in turn.

    python -m benchmarks.what_next [--beside PATH]
"""

import argparse
import json
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path

ROUNDS = 2
LABELS = ("here", "beside")
NETWORKS = {"the opening page's": ((8, 8), 1000), "the engine's default": ((16, 16), 500)}


def measure(name: str) -> None:
    """Runs in a process of its own, so that `engine` is the working directory's."""
    sys.path.insert(0, ".")
    from sklearn.datasets import make_classification
    from threadpoolctl import threadpool_limits

    from engine import Dataset, Experiment, diagnose

    threadpool_limits(1)
    hidden, epochs = NETWORKS[name]
    dataset = Dataset(*make_classification(1000, 60, n_informative=10, random_state=0))
    experiment = Experiment(
        data={"name": "own"}, model={"hidden": hidden}, training={"epochs": epochs}
    )
    start = time.process_time()
    if Path("engine/advice").is_dir():
        diagnosis = import_module("benchmarks.truth").advice_for(experiment, dataset)
        best = diagnosis.attempts[0]
    else:  # the names at 3449509
        diagnosis = diagnose(experiment, dataset)
        cv = import_module("engine.diagnostics.cross_validation").plan_cross_validation(
            experiment, dataset
        )
        best = import_module("engine.diagnostics.ranking").try_remedies(cv, diagnosis)[0]
    print(json.dumps([time.process_time() - start, diagnosis.verdict, best.remedy, best.error]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", type=Path)
    parser.add_argument("--measure", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        measure(options.measure)
        return
    checkouts = [Path(__file__).resolve().parents[1], *filter(None, [options.beside])]
    for name in NETWORKS:
        command = [sys.executable, "-P", __file__, "--measure", name]
        rounds = [
            [json.loads(subprocess.check_output(command, cwd=checkout)) for checkout in checkouts]
            for _ in range(ROUNDS)
        ]
        fastest = [min(results) for results in zip(*rounds, strict=True)]
        for label, (seconds, verdict, remedy, error) in zip(LABELS, fastest, strict=False):
            share = f"{seconds / fastest[-1][0]:.2f}"
            print(f"{name}, {label}: {seconds:.2f} s ({share}), {verdict}, {remedy} {error:.1%}")


if __name__ == "__main__":
    main()
