import os
from pathlib import Path

import nbval.kernel
import pytest
from jupyter_client import KernelManager

from regression_course.forked_kernel import enable_forking

ROOT = Path(__file__).parents[1]


def create_forking_manager(**options):
    manager = KernelManager(**options)
    enable_forking(manager)
    return manager


def pytest_configure():
    # There is a worker for each core, so BLAS and OpenMP threads would only compete with them.
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    nbval.kernel.KernelManager = create_forking_manager


@pytest.fixture(scope="session")
def unavailable():
    """Return the function that skips a test which this machine cannot run, or fails it in CI."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="session")
def reference(unavailable):
    directory = Path(os.environ.get("REFERENCE_DATA", ROOT.parent / "shared" / "reference"))
    if not directory.is_dir():
        unavailable("no reference data: see docs/contributing.md")
    return directory
