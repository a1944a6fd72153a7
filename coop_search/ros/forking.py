"""Starts nodes as copies of the launcher, so that they need not each load the same libraries."""

import gc
import os
import signal
import sys
from collections.abc import Mapping
from pathlib import Path
from runpy import run_module

import psutil

from coop_search.ros.launch_plan import NODE_MODULE, Process

STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}


def can_fork() -> bool:
    """Another thread may hold a lock, which a copy could never take. To import rclpy starts such threads."""
    return bool(psutil.Process().num_threads() == 1)


def fork_node(process: Process, environment: Mapping[str, str]) -> psutil.Process:
    """`top` shows the copy by its node's name."""
    gc.freeze()  # or each copy's collector would touch, and so copy, all of this memory
    sys.stdout.flush()
    signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)  # until the copy has dropped our handlers
    if pid := os.fork():
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
        return psutil.Process(pid)
    try:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
        os.setpgid(0, 0)
        os.environ.update(environment)
        Path("/proc/self/comm").write_text(process.label)
        sys.argv = process.command_line()
        run_module(NODE_MODULE, run_name="__main__")
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(1)  # it must never return into the launcher's code
