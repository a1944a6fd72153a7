"""How a launch file asks the nodes' Python for the processes. Uses the standard library alone."""

import os
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from coop_search.core.errors import InputError
from coop_search.ros.launch_arguments import options_of, with_arguments
from coop_search.ros.launch_plan import PLANNED, LaunchPlan


@contextmanager
def planned_launch(scenario: str, arguments: Mapping[str, str]) -> Iterator[LaunchPlan]:
    """Until the block or this process ends, `coop-search launch` waits.

    It holds the output folder, the namespace and the temporary folder, and frees them even if we are killed.
    """
    venv = os.environ.get("VIRTUAL_ENV")
    python = str(Path(venv, "bin", "python")) if venv else sys.executable
    options = [*options_of(arguments), f"--plan-for={os.getpid()}"]
    with subprocess.Popen(
        [python, "-P", "-m", "coop_search", "launch", *options, "--", scenario],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        process_group=0,  # so that a signal to the terminal's processes leaves it to tidy up
    ) as planner:
        said = ""
        for line in planner.stdout or ():
            before, is_planned, plan = line.partition(PLANNED)
            said += with_arguments(before)
            if is_planned:
                print(said, end="", flush=True)
                yield LaunchPlan.from_json(plan)
                return
        raise InputError(_reason(said.strip()))


def _reason(said: str) -> str:
    _, is_ours, reason = f"\n{said}".rpartition("\nerror: ")
    if not is_ours:
        reason = said.rpartition("\n")[2].removeprefix("Error: ")
    return reason + "; activate the venv that has coop_search's dependencies" * ("No module" in reason)
