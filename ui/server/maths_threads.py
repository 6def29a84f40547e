"""The matrices are small: more threads gain nothing on them, and spin while other visitors wait."""

import os

from threadpoolctl import threadpool_limits


def limit_to_one() -> None:
    threadpool_limits(1)  # reaches only what is loaded, and SciPy and OpenMP load when first needed
    os.environ.update({f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")})
