"""The live view's sentences that need the engine: failures, the test score and what differs."""

from collections.abc import Iterator

from engine.experiment import Experiment
from engine.training.failures import Failure
from engine.training.run import Run

from ..core.text import catalogue, language, number, percent, t

_SYMBOLS = {"learning_rate": "α", "l2": "λ", "l1": "λ₁"}
_CONTROLS = {("split", "seed"): "split_seed", ("data", "seed"): "resample"}


def failure_notice(failure: Failure | None) -> dict[str, str] | None:
    if failure is None:
        return None
    key = failure.code + ("_unscaled" if failure.cure == "standardize" else "")
    key += "_l1" if failure.details.get("l1", 0) > failure.details.get("l2", 0) / 10 else ""
    return {
        "text": t(f"failure.{key}", **failure.details),
        "cure": failure.cure,
        "label": t(f"cure.{failure.cure}"),
    }


def test_score(run: Run) -> str:
    rows = run.split.test
    _, error = run.score(run.dataset.X[rows], run.dataset.y[rows])
    return percent(1 - error) if run.dataset.is_classification else number(error**0.5)


def differences(this: Experiment, other: Experiment) -> str:
    """This experiment's settings, where they are not the other's."""
    return ", ".join(_differences(this, other))


def _differences(this: Experiment, other: Experiment) -> Iterator[str]:
    words = catalogue(language())
    for section, settings in this:
        for name, value in settings:
            if name in ("earlier", "epochs") or value == getattr(getattr(other, section), name):
                continue
            control = f"control.{_CONTROLS.get((section, name), name)}"
            if name == "hidden":
                yield t(
                    "settings.layers", shape="-".join(map(str, value)) or t("settings.no_layers")
                )
            elif name in _SYMBOLS:
                yield f"{_SYMBOLS[name]} = {value:g}"
            elif isinstance(value, str):
                yield words.get(f"{control}.{value}", value)
            elif isinstance(value, bool):
                yield f"{t(f'{control}.label')} {'✓' if value else '✗'}"
            elif value is None:
                yield t(f"{control}.all")
            else:
                shown = len(value) if isinstance(value, tuple) else value
                yield f"{t(f'{control}.label')} {shown:g}"
