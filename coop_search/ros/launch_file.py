"""The launch description behind every file in launch/.

`ros2 launch` may run on a Python without our dependencies, so it asks the nodes' Python for the processes.
"""

import atexit
import shlex
from contextlib import ExitStack
from typing import Any

from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.utilities import prefix_namespace

from coop_search.core.errors import CoopSearchError, InputError
from coop_search.ros.launch_plan import BACKENDS, Outcome, Process
from coop_search.ros.launch_planner import planned_processes
from coop_search.ros.namespace import parse_namespace
from coop_search.ros.network import node_environment
from launch import LaunchContext, LaunchDescription

OPTIONS = {
    "strategy": "How the team searches",
    "seed": "Seed of the world and the sensors",
    "traffic": "Recorded traffic to search for",
    "area": "The area: GeoJSON, a .plan file or a Nav2 map.yaml",
    "speed": "Factor on real time, or max",
    "backend": f"One of {', '.join(BACKENDS)}",
    "nodes": "Only these nodes, separated by commas",
    "out": "Where results go",
    "namespace": "The namespace of the team's nodes, topics and services",
}
SWITCHES = {
    "rviz": "Open RViz; by default, where it is installed and there is a display",
    "network": "Let nodes talk beyond this machine",
    "record": "Also write the topics to a rosbag2 MCAP in out",
    "overwrite": "Replace earlier results in out",
    "allow_code": "Run the FILE.py that the scenario file names as its strategy",
}


def launch_description(scenario: str) -> LaunchDescription:
    arguments = {"set": "Settings to change, as key=value separated by spaces"} | OPTIONS | SWITCHES
    return LaunchDescription(
        [
            DeclareLaunchArgument(
                "scenario", default_value=scenario, description="A bundled name or a YAML file"
            ),
            *(
                DeclareLaunchArgument(name, default_value="", description=text)
                for name, text in arguments.items()
            ),
            OpaqueFunction(function=_nodes),
        ]
    )


def _nodes(context: LaunchContext) -> list[Any]:
    given = dict(context.launch_configurations)
    given["namespace"] = prefix_namespace(given.get("ros_namespace"), given["namespace"] or None) or ""
    options = [f"--{name}={given[name]}" for name in OPTIONS if given[name]]
    options += [f"--set={setting}" for setting in shlex.split(given["set"])]
    switches = {name: _truth(name, given[name]) for name in SWITCHES if given[name]}
    options += [f"--{name.replace('_', '-')}" for name, on in switches.items() if on]
    options += ["--no-rviz"] if switches.get("rviz") is False else []

    held = ExitStack()
    atexit.register(held.close)
    processes = held.enter_context(planned_processes(given["scenario"], options))
    environment = node_environment(
        switches.get("network", False),
        any(each.ends_launch for each in processes),
        parse_namespace(given["namespace"]),
    )
    return [_node(process, environment) for process in processes]


def _truth(name: str, text: str) -> bool:
    answers = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}
    if text.lower() not in answers:
        raise InputError(f"{name} cannot be {text!r}; use true or false")
    return answers[text.lower()]


def _node(process: Process, environment: dict[str, str]) -> Node:
    def on_exit(event: Any, context: LaunchContext) -> Any:
        match Outcome.CARRY_ON if context.is_shutdown else process.outcome(event.returncode):
            case Outcome.FINISH:
                return Shutdown(reason="the mission is over")
            case Outcome.FAIL:
                raise CoopSearchError(process.exit_message(event.returncode))
            case Outcome.RESTART:
                return _node(process, environment)
        return None

    return Node(
        executable=process.command[0],
        arguments=process.command[1:],
        exec_name=process.label,
        name=process.name,
        namespace=process.namespace,
        parameters=[process.parameter_file],
        remappings=[tuple(rule) for rule in process.remappings],
        additional_env=environment,
        output="screen",
        on_exit=on_exit,
    )
