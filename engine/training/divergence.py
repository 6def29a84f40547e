"""How a run can end, and the test for divergence."""

from typing import Any, Literal

import numpy as np

Status = Literal["finished", "converged", "diverged"]

# A run has diverged if it ends this far above its start; the margin lets a noisy run hover there.
ENDS_ABOVE = 1.1
# A run is stopped at once if it gets this far above its start.
EXPLODES_ABOVE = 1e6


def has_diverged(now: Any, start: Any, factor: float = ENDS_ABOVE) -> Any:
    """J is not finite, or has grown. J_train must have grown too: raising λ alone lifts J."""
    grown = [now[name] > factor * start[name] for name in ("objective", "train_cost")]
    return np.all(grown, axis=0) | ~np.isfinite(now["objective"])
