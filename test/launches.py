"""Starts the real ROS graph as a user would, and looks at it from outside."""

import json
import os
import re
import subprocess
import sys
import time
from hashlib import sha256
from pathlib import Path

import psutil

from coop_search.ros.network import node_environment

WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
DOMAIN = str(20 + (os.getppid() + WORKER) % 30)  # so that workers never hear each other


class Launch:
    def __init__(
        self, folder, *arguments, command=(sys.executable, "-m", "coop_search", "launch", "--no-rviz")
    ):
        named = [
            each.partition("=")[2] for each in map(str, arguments) if re.match("(--)?namespace:?=", each)
        ]
        self.namespace = f"/{''.join(named)}"
        folder.mkdir(exist_ok=True)
        self.out, self._log = folder / "launched", folder / "launch.log"
        out = f"out:={self.out}" if command[0] == "ros2" else f"--out={self.out}"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*command, *map(str, arguments), out],
                cwd=folder,
                env=os.environ | {"ROS_DOMAIN_ID": DOMAIN},
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(60)

    @property
    def log(self):
        return self._log.read_text()

    def finish(self):
        return self.process.wait(400)

    def summary(self):
        return json.loads((self.out / "summary.json").read_text())

    def nodes(self):
        """The living processes of this launch, also any that it has orphaned, by component."""
        found = {}
        for process in psutil.process_iter(["cmdline", "name"]):
            words = process.info["cmdline"] or []
            try:
                if process.pid == self.process.pid or os.getsid(process.pid) != self.process.pid:
                    continue
                if "coop_search.ros.node" in words:
                    found[Path(words[words.index("--params-file") + 1]).stem] = process
                elif words[1:] == self.process.args[1:]:  # forked from the launcher
                    found[process.info["name"]] = process
            except ProcessLookupError:
                continue
        return found

    def wait_until(self, condition, seconds=300):
        deadline_s = time.monotonic() + seconds
        while not condition():
            assert self.process.poll() is None, self.log
            assert time.monotonic() < deadline_s, self.log
            time.sleep(0.1)

    def probe(self, question, *arguments):
        """Ask `graph_probe`, a separate ROS process in the team's namespace."""
        command = [
            sys.executable,
            Path(__file__).with_name("graph_probe.py"),
            question,
            json.dumps(arguments),
            self.namespace,
        ]
        environment = os.environ | node_environment(False, False) | {"ROS_DOMAIN_ID": DOMAIN}
        return json.loads(subprocess.check_output(command, env=environment, timeout=300))


def assert_same_as_run(cli, tmp_path, launch, arguments):
    assert launch.finish() == 0, launch.log
    assert cli("run", *arguments, "--out=ran").returncode == 0
    assert f"Picture: {launch.out / 'run.png'}" in launch.log
    ran, launched = (
        {
            path.name: sha256(path.read_bytes()).digest()
            for path in folder.rglob("*.*")
            if ".coop-search" not in path.parts and path.suffix != ".rviz"
        }
        for folder in (tmp_path / "ran", launch.out)
    )
    assert "vehicles.csv" in ran
    assert launched == ran
