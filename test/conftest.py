import os
import subprocess
import sys
from pathlib import Path

import pytest

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    """Real maps and traffic that are kept beside the checkout. CI must have them."""
    if not SHARED_DATA.is_dir() and not os.environ.get("CI"):
        pytest.skip("the real data is not in ../shared/data")
    return SHARED_DATA


@pytest.fixture
def cli(tmp_path):
    """Runs coop-search in an empty folder, as a user would."""

    def call(*arguments, timeout=300):
        command = [sys.executable, "-m", "coop_search", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=timeout)

    return call
