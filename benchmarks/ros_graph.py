"""The ROS graph's speed, from the launch command to its exit.

scripts/with-ros python -m benchmarks.ros_graph
"""

import subprocess
import sys
import time
from tempfile import TemporaryDirectory


def launch_seconds(duration_s, uavs):
    with TemporaryDirectory() as out:
        settings = [f"--set=duration_s={duration_s}", f"--set=team.count={uavs}"]
        command = [sys.executable, "-m", "coop_search", "launch", "chatsworth", "--speed=max", "--no-rviz"]
        began_s = time.perf_counter()
        subprocess.run([*command, *settings, f"--out={out}"], check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - began_s


if __name__ == "__main__":
    launch_seconds(20, 2)  # fills numba's cache
    for team in (2, 8):
        overhead_s, whole_s = launch_seconds(1, team), launch_seconds(550, team)
        print(
            f"{team} UAVs: {whole_s:.1f} s, {550 / whole_s:.0f} times real time; "
            f"{549 / (whole_s - overhead_s):.0f} times without the {overhead_s:.1f} s of starting and saving"
        )
