"""Starts rigs and coop-search commands as processes of one ROS domain on loopback, and ends them."""

import json
import os
import socket
import subprocess
import sys
from functools import partial
from pathlib import Path

from launches import DOMAIN
from rigs.bench import ORIGIN_DEG

from coop_search.jobs.loading import open_mission
from coop_search.ros.launch_choices import LaunchChoices
from coop_search.ros.network import node_environment
from coop_search.ros.processes import plan_processes

TESTS = Path(__file__).parents[1]
LAMPS = [(1.5, 4.5, 0.6, 500.0), (5.0, 2.0, 0.6, 150.0)]  # x, y, height, intensity
ROVERS = [
    {
        "namespace": "/robot_0/base",
        "pose": (1.0, 1.0, 0.0),
        "odometry_pose": (7.0, -3.0, 2.0),
        "stamped": True,
        "clock_error_s": -40.0,
    },
    {
        "namespace": "/turtle",
        "pose": (5.0, 4.0, -1.5707963),
        "odometry_pose": (0.0, 0.0, 0.0),
        "stamped": False,
        "clock_error_s": 15.0,
    },
]
ROOM = {
    "job": "source",
    "duration_s": 150,
    "area": {"size_m": 6.0},
    "team": {"starts_m": [[1, 1], [5, 4]], "speed_mps": 0.25, "separation_m": 0.3},
    "sensor": {"noise": 0.02},
    "stop": {"radius_m": 0.5},
    "failsafe": {"handback_s": 2},
    "driver": {"rovers": [{}, {"namespace": "/turtle", "heading_deg": -90}]},
}


def free_port():
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Field:
    def __init__(self, folder, namespace=""):
        self.folder, self.namespace, self.processes = folder, namespace, []
        self.environment = os.environ | node_environment(False, False) | {"ROS_DOMAIN_ID": DOMAIN}
        self.environment["PYTHONPATH"] = os.pathsep.join([str(TESTS), os.environ.get("PYTHONPATH", "")])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in reversed(self.processes):
            process.terminate()
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()

    def start(self, module, *arguments, log=None):
        with (self.folder / f"{log or module}.log").open("a") as output:
            command = [sys.executable, "-m", module, *map(str, arguments)]
            self.processes.append(
                subprocess.Popen(command, cwd=self.folder, env=self.environment, stdout=output, stderr=output)
            )
        return self.processes[-1]

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def write(self, name, content):
        (self.folder / name).write_text(json.dumps(content))
        return self.folder / name

    def start_rig(self, name, plan):
        self.start(f"rigs.{name}", self.write("plan.json", plan), "truth.jsonl")

    def truth(self):
        path = self.folder / "truth.jsonl"
        return [json.loads(line) for line in path.read_text().split("\n")[:-1]] if path.exists() else []

    def start_rovers(self, scenario=ROOM, indoors=False):
        rovers = [ROVERS[0] | {"namespace": self.namespace + ROVERS[0]["namespace"]}, ROVERS[1]]
        self.start_rig("rovers", {"lamps": LAMPS, "noise": 0.02, "rovers": rovers, "indoors": indoors})
        return self.write("scenario.yaml", scenario)

    def start_aircraft(self, dialects, wind_mps=(0, 0), targets_m=(), rig=None, **settings):
        ports = [free_port() for _ in dialects]
        aircraft = [
            {
                "dialect": dialect,
                "port": port,
                "origin_deg": ORIGIN_DEG,
                "wind_mps": wind_mps,
                "system": index + 1,
                "start_m": (600 * index - 300, 0),
            }
            | (rig or {})
            for index, (dialect, port) in enumerate(zip(dialects, ports, strict=True))
        ]
        self.start_rig("airfield", {"aircraft": aircraft, "targets_m": targets_m})
        origin = {"longitude_deg": ORIGIN_DEG[0], "latitude_deg": ORIGIN_DEG[1]}
        scenario = {
            "job": "uav",
            "team": {"count": len(dialects)},
            "area": {"origin": origin} | settings.pop("area", {}),
            "driver": {"autopilots": [{"endpoint": f"udpin:127.0.0.1:{port}"} for port in ports]},
        }
        return self.write("scenario.yaml", scenario | settings)

    def launch(self, scenario, backend, *arguments):
        options = ("--backend", backend, "--no-rviz", "--out", "out", *arguments)
        return self.start("coop_search", "launch", scenario, *options, log="launch")

    def plan_drivers(self, scenario, backend):
        """For each vehicle, a function that starts its driver alone, as a launch would."""
        mission, scratch = open_mission(scenario, simulated=False), self.folder / "scratch"
        scratch.mkdir()
        choices = LaunchChoices(backend, rviz=False, namespace=self.namespace)
        return [
            partial(self.start, *each.command_line()[len(each.command) - 1 :], log="drivers")
            for each in plan_processes(mission, choices, self.folder, scratch)
            if each.name == "driver"
        ]

    def check(self, scenario, *arguments):
        options = (*arguments, f"--namespace={self.namespace}")
        return self.start("coop_search", "check-driver", scenario, *options, log="check")
