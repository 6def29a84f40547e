"""Choosing among the models tried: the simplest that cannot be told from the best."""

from collections.abc import Sequence

from .contest import Contender


def lowest(contenders: Sequence[Contender]) -> Contender:
    """Counts of mistakes are often equal. The cost then tells which is surer of its answers."""
    return min(contenders, key=lambda contender: (_rounded(contender.error.value), contender.cost))


def standard_error(contender: Contender, best: Contender) -> float:
    """Of the gap between the two. They met the same rows, so rows that are hard for both cancel."""
    return float(contender.error.minus(best.error).resamples.std())


def is_near_tie(contender: Contender, best: Contender) -> bool:
    return _rounded(contender.error.value) <= _rounded(
        best.error.value + standard_error(contender, best)
    )


def complexity(contender: Contender) -> tuple[bool, int]:
    """Any polynomial is simpler than any network. After that, the number of weights decides."""
    return contender.kind == "network", contender.weights


def choose(contenders: Sequence[Contender]) -> Contender:
    best = lowest(contenders)
    ties = [contender for contender in contenders if is_near_tie(contender, best)]
    simplest = min(map(complexity, ties))
    ties = [contender for contender in ties if complexity(contender) == simplest]
    # A count of mistakes is too coarse to choose λ by. J is steadier, but cannot judge a tilt.
    tilt = _tilt(lowest(ties))
    return min((one for one in ties if _tilt(one) == tilt), key=lambda one: one.cost)


def _tilt(contender: Contender) -> tuple[str, float]:
    """Towards a rare class."""
    return contender.experiment.model.class_weights, contender.experiment.scoring.threshold


def _rounded(value: float) -> float:
    """The same mistakes, added up in another order, must count as equal."""
    return float(f"{value:.12g}")
