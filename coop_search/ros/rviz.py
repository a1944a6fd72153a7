"""Runs RViz as a part of a launch: `python -m coop_search.ros.rviz PROGRAM ARGUMENTS`."""

import ctypes
import os
import signal
import sys

from coop_search.ros.launch_plan import LAUNCHER_PID
from coop_search.ros.launch_state import LaunchState

PR_SET_PDEATHSIG = 1

if __name__ == "__main__":
    # `ros2 launch` dies of SIGTERM without stopping its processes, so Linux is asked to stop this one.
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    if (state := LaunchState.of_this_process()) and os.getppid() == int(os.environ[LAUNCHER_PID]):
        state.note_rviz(os.getpid())
        os.execv(sys.argv[1], sys.argv[1:])
