"""The engine beside scikit-learn's MLPClassifier, at equal epochs and with history recorded."""

import time
import tracemalloc
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

import engine
from engine.training.optimizers import BETA_2
from ui.server import maths_threads

SEEDS = range(11)


def case(data: dict[str, Any], hidden: list[int], **training: Any) -> engine.Experiment:
    return engine.Experiment(data=data, model={"hidden": hidden}, training=training)


def moons(training_rows: int) -> dict[str, Any]:
    return {"name": "moons", "noise": 0.12, "size": round(training_rows / 0.6)}


CASES = {
    "2-8-8-1, 300 rows, full batch": case(moons(300), [8, 8]),
    "2-8-8-1, 300 rows, batches of 10": case(moons(300), [8, 8], batch_size=10, epochs=100),
    "2-8-8-1, 3,000 rows, full batch": case(moons(3000), [8, 8]),
    "2-8-8-1, 3,000 rows, batches of 10": case(moons(3000), [8, 8], batch_size=10, epochs=10),
    "digits, 64-16-16-10, full batch": case({"name": "digits"}, [16, 16]),
}


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def peak_megabytes(work: Callable[[], Any]) -> float:
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def compare(experiment: engine.Experiment, memory: bool) -> list[float]:
    """Seconds, held-out accuracy and peak memory: ours, then scikit-learn's.

    Last come its seconds without shuffling, which it does by default even to a full batch.
    """
    settings = experiment.training
    seconds, run = timed(lambda: engine.train(experiment))
    X, y, train = run.features(run.dataset.X), run.dataset.y, run.split.train
    held_out = np.concatenate([run.split.validation, run.split.test])
    mlp = MLPClassifier(
        experiment.model.hidden,
        "tanh",
        # scikit-learn divides its penalty by the batch size, where the course divides by m.
        alpha=experiment.model.l2 * (settings.batch_size or len(train)) / len(train),
        batch_size=settings.batch_size or len(train),
        learning_rate_init=settings.learning_rate,
        beta_2=BETA_2,
        max_iter=settings.epochs,
        n_iter_no_change=settings.epochs,  # or it would stop early
        random_state=settings.seed,
    )
    their_seconds, _ = timed(lambda: mlp.fit(X[train], y[train]))
    accuracy = np.mean(run.predict(run.dataset.X[held_out]) == y[held_out])
    figures = [seconds, their_seconds, accuracy, mlp.score(X[held_out], y[held_out])]
    works = (lambda: engine.train(experiment), lambda: mlp.fit(X[train], y[train]))
    figures += [peak_megabytes(work) if memory else np.nan for work in works]
    mlp.set_params(shuffle=False)
    return [*figures, timed(lambda: mlp.fit(X[train], y[train]))[0]]


def main() -> None:
    maths_threads.limit_to_one()
    warnings.simplefilter("ignore", ConvergenceWarning)
    print(f"Medians over {len(SEEDS)} seeds: ours / scikit-learn's")
    for name, experiment in CASES.items():
        rows = [compare(experiment.changed(training={"seed": s}), s == 0) for s in SEEDS]
        ours, theirs, accuracy, their_accuracy, memory, their_memory, _ = np.nanmedian(rows, axis=0)
        ratio, unshuffled = np.median([(row[1] / row[0], row[-1] / row[0]) for row in rows], axis=0)
        aside = "" if experiment.training.batch_size else f" ({unshuffled:.1f}× with shuffle=False)"
        print(
            f"{name}: {ratio:.1f}× faster{aside}, {ours:.3f} / {theirs:.3f} s, "
            f"accuracy {accuracy:.1%} / {their_accuracy:.1%}, {memory:.1f} / {their_memory:.1f} MB"
        )


if __name__ == "__main__":
    main()
