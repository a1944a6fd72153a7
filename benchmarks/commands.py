"""Commands and calls as users meet them, start-up and saving included, on a small and a large input.

python -m benchmarks.commands            compares with an earlier commit, then times each on the clock.
python -m benchmarks.commands --ratios   only compares.
"""

import subprocess
import sys
import time
from contextlib import chdir
from functools import partial
from tempfile import TemporaryDirectory

import coop_search
from benchmarks.earlier_commit import compare_with_earlier
from coop_search.core.compiled import COMPILING
from coop_search.envs import parallel_env

LARGE_TOWN = {"team.count": 16, "area.size_m": 20_000, "world.camps.count": 20, "world.camps.targets": 50}
LARGE_ROOM = {"team.count": 64, "field.sources": 6, "sensor.noise": 0.05}
TOWN, ROOM = (
    " ".join(f"--set={key}={value}" for key, value in each.items()) for each in (LARGE_TOWN, LARGE_ROOM)
)
HILLS = "--set=team.count=8"
COMMANDS = (
    ("--help",),
    ("settings",),
    ("init",),
    ("run chatsworth --out small", f"run sparse {TOWN} --out large"),
    ("run chatsworth --strategy forecast", f"run sparse {TOWN} --strategy forecast"),
    ("run chatsworth --record", f"run sparse {TOWN} --record"),
    ("run illumination --out room", f"run illumination {ROOM} --out crowded_room"),
    ("locate room/readings.csv --kind light", "locate crowded_room/readings.csv --kind light"),
    ("run hiker", f"run hiker {HILLS}"),
    ("plan hiker", f"plan hiker {HILLS}"),
    ("run building",),
    ("run leak",),
    ("replay small", "replay large"),
    ("fit-kernel chatsworth", f"fit-kernel sparse {TOWN}"),
    ("compare sparse --strategies gp --runs 2", "compare sparse --strategies gp,forecast --runs 10"),
    ("traffic chatsworth --duration 60 --out a.csv", "traffic chatsworth --vehicles 1000 --out b.csv"),
)


def seconds(work):
    began_s = time.perf_counter()
    work()
    return time.perf_counter() - began_s


def command_seconds(words):
    """A command that had to compile is timed again."""
    command = [sys.executable, "-m", "coop_search", *words.split()]
    began_s = time.perf_counter()
    said = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    if COMPILING in said:
        command += ["--overwrite"] * ("--out" in command)
        return seconds(partial(subprocess.run, command, check=True, capture_output=True))
    return time.perf_counter() - began_s


def episode(env):
    env.reset(seed=0)
    while env.agents:
        env.step({name: env.action_space(name).sample() for name in env.agents})


def calls(settings, out):
    """The seconds of each call, by name."""
    town, runs = coop_search.load("sparse").change(settings), []
    work = {
        "load().change()": lambda: coop_search.load("sparse").change(settings),
        "run()": lambda: runs.append(town.run()),
        "figures, paths, density": lambda: (runs[0].figures, runs[0].paths, runs[0].density),
        "save()": lambda: runs[0].save(out),
        "an episode of parallel_env()": lambda: episode(parallel_env(town)),
        "compare() of two runs": lambda: town.compare(["gp"], 2),
    }
    return {name: seconds(call) for name, call in work.items()}


def show(name, small_s, large_s=None):
    large = f"{large_s:8.3f} s {large_s / small_s:6.1f} times" if large_s else ""
    print(f"{name:<48}{small_s:8.3f} s{large}", flush=True)


def time_each():
    with TemporaryDirectory() as folder, chdir(folder):
        for sizes in COMMANDS:
            show(sizes[0], *map(command_seconds, sizes))
        calls({"duration_s": 10}, "first")  # loads the libraries
        small, large = calls({}, "saved_small"), calls(LARGE_TOWN, "saved_large")
        for name in small:
            show(name, small[name], large[name])


if __name__ == "__main__":
    compare_with_earlier()
    if "--ratios" not in sys.argv:
        time_each()
