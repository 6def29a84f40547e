import os
from pathlib import Path

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

import engine  # noqa: F401  (loads NumPy's BLAS, so that its threads can be limited)

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")
threadpool_limits(1)


@pytest.fixture(scope="session")
def reference():
    """The folder of other people's data (see docs/architecture.md), which is not in the project."""
    folder = SHARED / "reference"
    if not folder.is_dir():
        if os.environ.get("CI") and SHARED.exists():
            pytest.fail(f"{folder} is missing")
        pytest.skip("the course and NIST reference data is not beside this checkout")
    return folder
