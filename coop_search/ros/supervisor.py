"""The launcher of `coop-search launch`, for machines without `ros2 launch`."""

import os
import subprocess
import sys
import time
from collections.abc import Callable

from coop_search.core.errors import CoopSearchError
from coop_search.ros.launch_plan import SAVE_S, LaunchPlan, Outcome, Process

POLL_S = 0.02
STOP_S = 1.5


def supervise(plan: LaunchPlan, stopped: Callable[[], bool]) -> None:
    """Run until the mission ends, a process fails, or the user stops it. None outlives this call."""
    processes, environment = plan.processes, os.environ | plan.environment

    def start(process: Process) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            process.command_line(),
            env=environment,
            stdin=subprocess.DEVNULL,
            process_group=0,
        )

    running: dict[int, subprocess.Popen[bytes]] = {}
    try:
        for index, process in enumerate(processes):
            running[index] = start(process)
        while running and not stopped():
            time.sleep(POLL_S)
            for index, child in list(running.items()):
                if (status := child.poll()) is None or stopped():
                    continue
                process = processes[index]
                match process.outcome(status, plan.state.is_over()):
                    case Outcome.FINISH:
                        return
                    case Outcome.FAIL:
                        raise CoopSearchError(process.exit_message(status))
                    case Outcome.RESTART:
                        print(f"{process.exit_message(status)}; starting it again", file=sys.stderr)
                        running[index] = start(process)
                    case Outcome.CARRY_ON:
                        del running[index]
    finally:
        for child in running.values():
            child.terminate()
        began_s = time.monotonic()
        for index, child in sorted(running.items(), key=lambda item: processes[item[0]].ends_launch):
            try:
                child.wait(began_s + (SAVE_S if processes[index].ends_launch else STOP_S) - time.monotonic())
            except subprocess.TimeoutExpired:
                child.kill()
                child.wait()
