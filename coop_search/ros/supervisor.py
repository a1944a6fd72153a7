"""The launcher of `coop-search launch`, for machines without `ros2 launch`."""

import os
import subprocess
import sys
import time
from collections.abc import Callable

import psutil

from coop_search.core.errors import CoopSearchError
from coop_search.ros.forking import can_fork, fork_node
from coop_search.ros.launch_plan import NODE_MODULE, SAVE_S, LaunchPlan, Outcome, Process

POLL_S = 0.05
STOP_S = 1.5


def supervise(plan: LaunchPlan, stopped: Callable[[], bool], may_fork: bool) -> None:
    """Run until the mission ends, a process fails, or the user stops it. None outlives this call."""
    processes, environment = plan.processes, os.environ | plan.environment

    def start(process: Process) -> psutil.Process:
        if may_fork and process.command[-1] == NODE_MODULE and can_fork():
            return fork_node(process, plan.environment)
        return psutil.Popen(
            process.command_line(), env=environment, stdin=subprocess.DEVNULL, process_group=0
        )

    running: dict[int, psutil.Process] = {}
    try:
        for index, process in enumerate(processes):
            running[index] = start(process)
        while running and not stopped():
            time.sleep(POLL_S)
            for index, child in list(running.items()):
                if (status := _exit_status(child, 0.0)) is None:
                    continue
                del running[index]
                if stopped():
                    return
                process = processes[index]
                match process.outcome(status, plan.state.is_over()):
                    case Outcome.FINISH:
                        return
                    case Outcome.FAIL:
                        raise CoopSearchError(process.exit_message(status))
                    case Outcome.RESTART:
                        print(f"{process.exit_message(status)}; starting it again", file=sys.stderr)
                        running[index] = start(process)
    finally:
        for child in running.values():
            child.terminate()
        began_s = time.monotonic()
        for index, child in sorted(running.items(), key=lambda item: processes[item[0]].ends_launch):
            left_s = began_s + (SAVE_S if processes[index].ends_launch else STOP_S) - time.monotonic()
            if _exit_status(child, max(left_s, 0.0)) is None:
                child.kill()
                child.wait()


def _exit_status(child: psutil.Process, wait_s: float) -> int | None:
    try:
        return int(child.wait(wait_s))
    except psutil.TimeoutExpired:
        return None
