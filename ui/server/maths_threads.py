"""Keeps the maths libraries to one thread. On small matrices more only waste processor time."""

import os

from threadpoolctl import threadpool_limits


def limit_to_one() -> None:
    threadpool_limits(1)  # for the libraries that are loaded. The variables are for later ones
    os.environ.update({f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")})
