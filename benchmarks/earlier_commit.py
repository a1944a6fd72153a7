"""This checkout's commands side by side with those of an earlier commit, which it takes from git."""

import os
import resource
import subprocess
import sys
import tarfile
import time
from io import BytesIO
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple

CHECKOUT = Path(__file__).parents[1]
EARLIER = "dd72c52"
RUN = "run chatsworth"
STUDY = "compare chatsworth --strategies uniform,heatmap,gp"
SEEDS = 20
STUDY_RUNS = 3 * SEEDS


class Cost(NamedTuple):
    """Of a command, with its workers."""

    processor_s: float
    clock_s: float


class Version:
    """A source tree, with a numba cache of its own."""

    def __init__(self, tree, scratch):
        self._tree, self._scratch = tree, scratch
        subprocess.run([sys.executable, "-m", "compileall", "-q", tree / "coop_search"], check=True)  # as pip

    def forget_compiled_code(self):
        self._cache = mkdtemp(dir=self._scratch)

    def cost(self, words):
        environment = os.environ | {"PYTHONPATH": str(self._tree), "NUMBA_CACHE_DIR": self._cache}
        command = [sys.executable, "-m", "coop_search", *words.split()]
        return cost_of(command, mkdtemp(dir=self._scratch), environment)


def cost_of(command, folder, environment):
    before_s, began_s = _children_s(), time.perf_counter()
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    return Cost(_children_s() - before_s, time.perf_counter() - began_s)


def extract_earlier(scratch):
    archive = subprocess.check_output(["git", "archive", EARLIER], cwd=CHECKOUT)
    with tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(tree := Path(scratch, EARLIER), filter="data")
    return tree


def _children_s():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def median_costs(versions, repeats, measure):
    """The versions take turns, so that a busy moment slows both."""
    rounds = [[measure(version) for version in versions] for _ in range(repeats)]
    return [Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def _first_run(version):
    version.forget_compiled_code()
    return version.cost(RUN)


def show_heading():
    print(f"{'':<52}{EARLIER:>9}{'now':>9}{'ratio':>7}   target")


def show(name, values, target=""):
    earlier, now = values
    print(f"{name:<52}{earlier:9.2f}{now:9.2f}{now / earlier:7.2f}   {target}", flush=True)


def compare_with_earlier():
    with TemporaryDirectory() as scratch:
        versions = Version(extract_earlier(scratch), scratch), Version(CHECKOUT, scratch)
        show_heading()
        cold = median_costs(versions, 3, _first_run)
        show(f"{RUN}, nothing compiled, processor s", [each.processor_s for each in cold], "0.5 or less")
        warm = median_costs(versions, 11, lambda version: version.cost(RUN))
        show(f"{RUN}, warm, processor s", [each.processor_s for each in warm], "0.55 or less")
        for version in versions:
            version.cost(f"{STUDY} --runs 2 --set duration_s=60")  # compiles what `run` did not
        studies = median_costs(versions, 3, lambda version: version.cost(f"{STUDY} --runs {SEEDS}"))
        show("a study, runs a minute", [60 * STUDY_RUNS / each.clock_s for each in studies], "2 or more")
        show("a study, runs a processor minute", [60 * STUDY_RUNS / each.processor_s for each in studies])
