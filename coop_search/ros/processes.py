"""From a mission's graph to the processes that run it."""

import json
import math
import os
import shutil
import sys
from pathlib import Path
from typing import Any

from coop_search.drivers.contract import takes_boxes
from coop_search.engine.graph import RECORDER, SIMULATOR, Node
from coop_search.formats.scenario_file import write_scenario
from coop_search.jobs.mission import Mission
from coop_search.ros.launch_choices import LaunchChoices
from coop_search.ros.launch_plan import NODE_MODULE, Process, find_backend
from coop_search.ros.launch_state import LaunchState
from coop_search.ros.namespace import remappings_into
from coop_search.ros.rviz_file import write_rviz_file
from coop_search.ros.views.configuration import rviz_configuration


def plan_processes(mission: Mission[Any], choices: LaunchChoices, out: Path, scratch: Path) -> list[Process]:
    """The files that the nodes read go to `scratch`, and RViz's to `out`."""
    backend = find_backend(choices.backend)
    team, remappings = choices.namespace or "/", remappings_into(choices.namespace)
    write_scenario(mission.scenario, scratch / "scenario.yaml")
    shared = {
        "use_sim_time": backend.lockstep,
        "scenario": str(scratch / "scenario.yaml"),
        "backend": choices.backend,
        "speed": choices.speed_for(mission),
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
    chosen = [
        node for node in mission.hosted_graph().nodes if not choices.nodes or node.name in choices.nodes
    ]
    for node, *companions in _by_process(chosen, backend.lockstep):
        names = " ".join(each.name for each in companions)
        parameters = parameter_file(node.name, shared | {"component": node.name, "companions": names})
        namespace, name = (
            (f"{choices.namespace}/{node.name}", "vehicle") if node.aboard else (team, node.name)
        )
        programs = [(f"{node.name}-{companions[-1].name}" if companions else node.name, NODE_MODULE, name)]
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

    if choices.opens_rviz:
        LaunchState(scratch).note_rviz()
        file = (
            choices.rviz_config.resolve()
            if choices.rviz_config
            else _generated_rviz_file(mission, out.resolve())
        )
        command = [
            sys.executable,
            "-P",
            "-m",
            "coop_search.ros.rviz",
            str(shutil.which("rviz2")),
            "-d",
            str(file),
        ]
        parameters = parameter_file("rviz", {"use_sim_time": backend.lockstep})
        processes.append(Process("rviz", command, "rviz", team, parameters, remappings, optional=True))
    return processes


def _by_process(nodes: list[Node], lockstep: bool) -> list[list[Node]]:
    """In lockstep all vehicles take their turn at once, so more processes than cores would only queue."""
    vehicles = [node for node in nodes if node.aboard]
    size = max(math.ceil(len(vehicles) / len(os.sched_getaffinity(0))), 1) if lockstep else 1
    groups = [vehicles[first : first + size] for first in range(0, len(vehicles), size)]
    return groups + [[node] for node in nodes if not node.aboard]


def _generated_rviz_file(mission: Mission[Any], out: Path) -> Path:
    file = write_rviz_file(out, rviz_configuration(mission.recorder().scene))
    print(
        f"RViz saves your changes (Ctrl-S) in {file}. To use them again, add --rviz-config {file}", flush=True
    )
    return file
