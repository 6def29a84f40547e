"""Where the sliders for α, λ and the degree stop, in the toolbar and in the live view."""

from engine import limits


def _one_two_three_five(first_power: int, last: float) -> tuple[float, ...]:
    stops = (float(f"{n}e{power}") for power in range(first_power, 5) for n in (1, 2, 3, 5))
    return tuple(stop for stop in stops if stop <= last)


SLIDERS = {
    "learning_rate": _one_two_three_five(-4, limits.MAX_LEARNING_RATE),
    "l2": (0.0, *_one_two_three_five(-3, limits.MAX_PENALTY)),
    "degree": tuple(range(1, limits.MAX_DEGREE + 1)),
}
