"""How a run can end, and the test for divergence."""

from typing import Any, Literal

import numpy as np

Status = Literal["finished", "converged", "diverged"]

# A run has diverged if J and J_train both end over this many times their start. The margin lets a
# noisy run hover near its start.
ENDS_ABOVE = 1.1
# A run is stopped at once if both get this many times above their start.
EXPLODES_ABOVE = 1e6


def has_diverged(now: Any, start: Any, factor: float = ENDS_ABOVE) -> Any:
    """Whether J is not finite, or J and J_train have both grown by more than `factor`.

    J alone is not enough, because raising λ lifts it even when the model is fine.
    """
    grown = [now[name] > factor * start[name] for name in ("objective", "train_cost")]
    return np.all(grown, axis=0) | ~np.isfinite(now["objective"])
