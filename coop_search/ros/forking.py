"""Starts nodes as copies of the launcher, so that they need not each load the same libraries."""

import gc
import os
import signal
import sys
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from runpy import run_module

import psutil

from coop_search.ros.launch_plan import NODE_MODULE, Process

STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}


def prepare_to_fork(environment: Mapping[str, str]) -> bool:
    """Returns whether it is safe: a copy would wait for ever on a library's threads, which are not copied."""
    os.environ.update(environment)  # rclpy reads it as it loads
    import_module("coop_search.ros.component_node")
    gc.freeze()  # or each copy's collector would touch, and so copy, all of this memory
    return bool(psutil.Process().num_threads() == 1)


def fork_node(process: Process) -> psutil.Process:
    """`top` shows the copy by its node's name."""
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
        Path("/proc/self/comm").write_text(process.label)
        sys.argv = process.command_line()
        run_module(NODE_MODULE, run_name="__main__")
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(1)  # it must never return into the launcher's code
