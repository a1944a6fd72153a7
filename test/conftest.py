import gc
import os
import subprocess
import sys
from pathlib import Path

import pytest

from coop_search.core.compiled import COMPILING
from coop_search.study.run_output import claim_for_run, save_run

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


def pytest_collection_finish():
    gc.freeze()  # or every full collection would go through all that the tests have imported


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
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=timeout)
        done.stderr = done.stderr.replace(COMPILING + "\n", "")  # which depends on the tests before
        return done

    return call


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Makes a test file look like an installed package with one entry point, here and in subprocesses."""

    def declare(group, name, file, attribute):
        metadata = tmp_path / "site" / "toy-1.dist-info"
        metadata.mkdir(parents=True)
        (metadata / "METADATA").write_text("Name: toy\nVersion: 1\n")
        (metadata / "entry_points.txt").write_text(f"[{group}]\n{name} = {Path(file).stem}:{attribute}\n")
        for folder in (metadata.parent, Path(file).parent):
            monkeypatch.syspath_prepend(folder)
            monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)

    return declare


@pytest.fixture
def save():
    """Writes the results of a mission's recorder, as `run` does."""

    def write(mission, recorder, folder):
        with claim_for_run(mission, folder, overwrite=False) as output:
            save_run(recorder, output)

    return write
