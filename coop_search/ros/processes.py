"""From a mission's graph to the processes that run it."""

import json
import math
import os
import shutil
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from coop_search.core.errors import CoopSearchError, InputError
from coop_search.drivers.contract import takes_boxes
from coop_search.engine.graph import RECORDER, SIMULATOR
from coop_search.formats.scenario_file import write_scenario
from coop_search.jobs.mission import Mission
from coop_search.ros.launch_plan import BACKENDS, Process, find_backend, parse_speed
from coop_search.ros.namespace import remappings_into
from coop_search.ros.views.configuration import rviz_configuration

MAX_REHEARSAL_SPEED = 20


@dataclass(frozen=True)
class LaunchChoices:
    """The user's options for a launch, besides the scenario."""

    backend: str = "sim"
    speed: str = ""
    rviz: bool | None = None  # by default, where it is installed and there is a display
    nodes: tuple[str, ...] = ()  # by default, all
    record: bool = False
    namespace: str = ""  # as `parse_namespace` gives it

    def check(self, mission: Mission[Any]) -> None:
        backend = find_backend(self.backend)
        for name, contract in mission.contracts().items():
            if backend.driver and (topic := contract.motion.command_type.topic) not in backend.command_topics:
                fitting = [
                    other
                    for other, each in BACKENDS.items()
                    if topic in each.command_topics or not each.driver
                ]
                raise InputError(
                    f"backend {self.backend} cannot drive {name}, whose commands are on {topic}; "
                    f"use one of {', '.join(fitting)}"
                )
        top_speed = math.inf if backend.lockstep else MAX_REHEARSAL_SPEED
        speed = parse_speed(self.speed or backend.default_speed)
        if speed > top_speed or (speed != 1 and not backend.simulated):
            fix = (
                f"use {top_speed} or less"
                if backend.simulated
                else "real vehicles run in real time, so leave it out"
            )
            raise InputError(f"speed cannot be {self.speed} with backend {self.backend}; {fix}")
        names = [node.name for node in mission.hosted_graph().nodes]
        if strangers := [name for name in self.nodes if name not in names]:
            raise InputError(f"nodes: {strangers[0]} is no node of this graph; use {', '.join(names)}")
        if backend.preflight:
            resolve_name(backend.preflight)(mission, self.namespace)
        if self.rviz and not shutil.which("rviz2"):
            raise InputError("rviz: rviz2 is not on the PATH; install ros-jazzy-rviz2, or leave RViz off")
        if not find_spec("rclpy") or not find_spec("coop_search.msg"):
            raise CoopSearchError(
                "launch needs ROS 2 and our built messages; use `make launch`, or source your workspace"
            )

    @property
    def has_recorder(self) -> bool:
        return not self.nodes or RECORDER in self.nodes


def plan_processes(mission: Mission[Any], choices: LaunchChoices, out: Path, scratch: Path) -> list[Process]:
    """The files that the nodes read go to `scratch`."""
    backend = find_backend(choices.backend)
    team, remappings = choices.namespace or "/", remappings_into(choices.namespace)
    write_scenario(mission.scenario, scratch / "scenario.yaml")
    shared = {
        "use_sim_time": backend.lockstep,
        "scenario": str(scratch / "scenario.yaml"),
        "backend": choices.backend,
        "speed": choices.speed or backend.default_speed,
        "out": str(out.resolve()),
        "namespace": team,
        "record": choices.record,
        "allow_code": True,  # opening the mission has settled that
    }

    def parameter_file(name: str, parameters: dict[str, Any]) -> str:
        path = scratch / f"{name}.yaml"  # JSON is YAML, with quotes that stop ROS guessing types
        path.write_text(
            json.dumps({"/**": {"ros__parameters": parameters}}, ensure_ascii=False), encoding="utf-8"
        )
        return str(path)

    processes = []
    for node in mission.hosted_graph().nodes:
        if choices.nodes and node.name not in choices.nodes:
            continue
        parameters = parameter_file(node.name, shared | {"component": node.name})
        namespace, name = (
            (f"{choices.namespace}/{node.name}", "vehicle") if node.aboard else (team, node.name)
        )
        programs = [(node.name, "coop_search.ros.node", name)]
        if node.aboard and backend.driver:
            programs.append((f"{node.name}_driver", backend.driver, "driver"))
        if node.aboard and not backend.simulated and takes_boxes(mission, node.name):
            programs.append((f"{node.name}_camera", "coop_search.ros.drivers.camera", "camera"))
        processes += [
            Process(
                label,
                [sys.executable, "-P", "-m", module],
                name,
                namespace,
                parameters,
                remappings,
                restartable=not backend.lockstep and node.name != SIMULATOR,
                ends_launch=node.name == RECORDER,
            )
            for label, module, name in programs
        ]

    has_display = bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    rviz = shutil.which("rviz2")
    if rviz and (choices.rviz or (choices.rviz is None and has_display and choices.has_recorder)):
        (configuration := scratch / "search.rviz").write_text(rviz_configuration(mission.recorder().scene))
        command = [rviz, "-d", str(configuration)]
        parameters = parameter_file("rviz", {"use_sim_time": backend.lockstep})
        processes.append(Process("rviz", command, "rviz", team, parameters, remappings, optional=True))
    return processes
