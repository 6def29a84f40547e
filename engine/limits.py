"""How large an experiment may be. Each limit is checked before anything is allocated."""

from .errors import InputError

MAX_HIDDEN_LAYERS = 6
MAX_UNITS = 128
MAX_DEGREE = 12
MAX_FEATURES = 2_500
MAX_CLASSES = 100
MAX_WEIGHTS = 250_000
MAX_TOY_SIZE = 100_000
MAX_EPOCHS = 100_000
MAX_LEARNING_RATE = 10.0
MAX_PENALTY = 10_000.0
MAX_CHANGES = 100
MAX_EDITS = 200  # of weights by hand, and as many of points: both must fit in a link
MAX_BY_HAND = 1e9
# Rows × units in all layers: the numbers that one epoch computes.
MAX_ACTIVATIONS = 80_000_000


def require_at_most(what: str, count: int, limit: int) -> None:
    if count > limit:
        raise InputError(
            f"too_many_{what}",
            f"too many {what}: {count:,} is past the limit of {limit:,}",
            count=count,
            limit=limit,
        )
