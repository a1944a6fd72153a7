"""The ROS graph's speed in lockstep, side by side with that of an earlier commit.

scripts/with-ros python -m benchmarks.ros_graph [CLONE]

It first builds that commit's messages, which takes minutes, unless CLONE holds it after `make setup`.
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from benchmarks.earlier_commit import CHECKOUT, cost_of, extract_earlier, median_costs, show, show_heading

DURATION_S = 550
REPEATS = 3
TARGET_UAVS = 8
BUILD = "colcon build --paths . --symlink-install --install-base .workspace/install"


def cost_with_ros(tree, words, folder):
    """The command sees that tree's package and messages, and never this checkout's instead."""
    environment = dict(os.environ)
    for name in ("PYTHONPATH", "AMENT_PREFIX_PATH", "LD_LIBRARY_PATH"):
        paths = [each for each in environment.get(name, "").split(os.pathsep) if not _is_ours(Path(each))]
        environment[name] = os.pathsep.join(paths)
    return cost_of([tree / "scripts/with-ros", *words.split()], folder, environment)


def _is_ours(path):
    return path.resolve() == CHECKOUT or ".workspace" in path.parts


def build_earlier(scratch):
    tree = extract_earlier(scratch)
    (tree / ".venv").symlink_to(sys.prefix)
    cost_with_ros(tree, BUILD, tree)
    return tree


def launch_costs(trees, uavs, duration_s, scratch, repeats=REPEATS):
    words = (
        "python -m coop_search launch chatsworth --speed=max --no-rviz "
        f"--set=team.count={uavs} --set=duration_s={duration_s}"
    )
    return median_costs(trees, repeats, lambda tree: cost_with_ros(tree, words, mkdtemp(dir=scratch)))


def compare(trees, uavs, scratch):
    whole, idle = (launch_costs(trees, uavs, duration_s, scratch) for duration_s in (DURATION_S, 1))
    steady = [(DURATION_S - 1) / (a.clock_s - b.clock_s) for a, b in zip(whole, idle, strict=True)]
    show(f"{uavs} UAVs, from command to exit, s", [each.clock_s for each in whole])
    show(
        "  times real time",
        [DURATION_S / each.clock_s for each in whole],
        "2 or more" * (uavs == TARGET_UAVS),
    )
    show("  the same without start-up and saving", steady)
    show("  start-up and saving, s", [each.clock_s for each in idle])
    show("  processor s, of all processes", [each.processor_s for each in whole])


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        trees = Path(sys.argv[1]).resolve() if sys.argv[1:] else build_earlier(scratch), CHECKOUT
        launch_costs(trees, 2, 100, scratch, repeats=1)  # fills numba's caches
        show_heading()
        for team in (TARGET_UAVS, 2):
            compare(trees, team, scratch)
