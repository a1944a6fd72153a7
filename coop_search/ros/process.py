"""The life of a node's process: start, spin, and a clean end on any signal."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn, Protocol

from coop_search.core.errors import CoopSearchError
from coop_search.core.text_output import print_any_text
from coop_search.ros.launch_arguments import for_launcher
from coop_search.ros.launch_plan import FAILED_AT_START, LAUNCHER_PID
from coop_search.ros.launch_state import LaunchState
from coop_search.ros.startup import start_node

if TYPE_CHECKING:
    from rclpy.node import Node as RosNode

POLL_S = 0.1
BUSY_GRACE_S = 0.5


class Program(Protocol):
    """What a process runs besides its ROS callbacks."""

    @property
    def has_work_to_keep(self) -> bool:
        """If not, a stop need not wait for it."""

    def play(self) -> float | None:
        """Do what is due. Returns the seconds until more is, or None when all is done."""

    def close(self) -> None: ...


def run_process(build: Callable[["RosNode"], Program]) -> NoReturn:
    print_any_text()
    # Under ros2 launch a node may get SIGINT twice, so a signal only sets a flag.
    stop, programs = threading.Event(), list[Program]()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())
    threading.Thread(target=_watch, args=(stop, programs), daemon=True).start()

    try:
        ros_node = start_node("coop_search")
    except CoopSearchError as error:
        print(for_launcher(f"error: {error}"), file=sys.stderr)
        _exit(FAILED_AT_START)

    import rclpy
    from rclpy.executors import SingleThreadedExecutor
    from rclpy.experimental import EventsExecutor

    # The events executor halves the cost of a lockstep turn. It is experimental, so real vehicles avoid it.
    executor = EventsExecutor() if ros_node.get_parameter("use_sim_time").value else SingleThreadedExecutor()
    executor.add_node(ros_node)
    try:
        programs.append(build(ros_node))
    except Exception as error:
        _report(error, ros_node)
        _exit(FAILED_AT_START)
    try:
        try:
            while not stop.is_set() and (wait_s := programs[0].play()) is not None:
                executor.spin_once(min(wait_s, POLL_S))
        finally:
            programs[0].close()
    except Exception as error:
        _report(error, ros_node)
        _exit(1)
    ros_node.destroy_node()
    rclpy.shutdown()
    _exit(0)


def _watch(stop: threading.Event, programs: list[Program]) -> None:
    """Stop when the launcher or the mission has ended. End a stopped process that is busy starting."""
    launcher, state = os.environ.get(LAUNCHER_PID), LaunchState.of_this_process()
    while not stop.wait(POLL_S):
        if launcher and os.getppid() != int(launcher):
            stop.set()
        if state and state.must_stop():
            stop.set()
    time.sleep(BUSY_GRACE_S)
    if not any(program.has_work_to_keep for program in programs):
        os._exit(0)


def _report(error: Exception, ros_node: "RosNode") -> None:
    if isinstance(error, CoopSearchError | OSError):
        print(for_launcher(f"error: {ros_node.get_fully_qualified_name()}: {error}"), file=sys.stderr)
    else:
        sys.excepthook(type(error), error, error.__traceback__)


def _exit(status: int) -> NoReturn:
    """Python's own teardown of numba and ROS would take most of the two seconds that a stop may last."""
    sys.stdout.flush()
    os._exit(status)
