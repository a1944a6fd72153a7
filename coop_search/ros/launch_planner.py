"""How a launch file asks the nodes' Python for the processes. Uses the standard library alone."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from coop_search.core.errors import InputError
from coop_search.ros.launch_plan import PLANNED, Process


@contextmanager
def planned_processes(scenario: str, options: Sequence[str]) -> Iterator[list[Process]]:
    """Until the block ends, `coop-search launch` waits and holds the lock on the output folder."""
    venv = os.environ.get("VIRTUAL_ENV")
    command = [
        str(Path(venv, "bin", "python")) if venv else sys.executable,
        "-P",
        "-m",
        "coop_search",
        "launch",
    ]
    with (
        TemporaryDirectory(prefix="coop_search_") as scratch,
        subprocess.Popen(
            [*command, *options, f"--plan-into={scratch}", "--", scenario],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as planner,
    ):
        said = []
        for line in planner.stdout or ():
            if line.rstrip().endswith(PLANNED):
                break
            said.append(line)
        else:
            reason = "".join(said).strip().rpartition("\n")[2]
            raise InputError(
                reason + "; activate the venv that has coop_search's dependencies" * ("No module" in reason)
            )
        print("".join(said), end="", flush=True)
        yield [Process(**process) for process in json.loads(Path(scratch, "plan.json").read_bytes())]
