"""coop-search check-driver"""

import os
from importlib.util import find_spec
from typing import Annotated

import typer

from coop_search.cli import options
from coop_search.cli.launch import Namespace, Network
from coop_search.core.errors import CoopSearchError, InputError

LEAST_STEPS = 3
USUAL_STEPS = 10
LONGEST_S = 3600

Vehicles = Annotated[
    str, typer.Option(metavar="A,B", help="The vehicles to check, such as uav_0. Default: the whole team.")
]
Seconds = Annotated[float | None, typer.Option(metavar="N", help="How long to listen. Default: ten steps.")]


def check_driver(
    scenario: options.ScenarioName,
    area: options.AreaFile = None,
    sets: options.Sets = None,
    vehicles: Vehicles = "",
    seconds: Seconds = None,
    network: Network = False,
    namespace: Namespace = "",
) -> None:
    """Check the topics of running vehicle drivers. No commands are sent."""
    from coop_search.drivers.audit import TopicLog
    from coop_search.drivers.contract import topics_of
    from coop_search.drivers.verdict import report
    from coop_search.jobs.loading import open_mission
    from coop_search.ros.namespace import parse_namespace
    from coop_search.ros.network import node_environment

    namespace = parse_namespace(namespace)
    overrides = options.overrides_of(None, None, None, area, sets) | {"strategy": None}  # none is loaded
    mission = open_mission(scenario, overrides, simulated=False)
    graph = mission.hosted_graph()
    team = [node.name for node in graph.nodes if node.aboard]
    names = list(dict.fromkeys(filter(None, map(str.strip, vehicles.split(","))))) or team
    if strangers := [name for name in names if name not in team]:
        raise InputError(f"vehicles: {strangers[0]} is not in the team; use {', '.join(team)}")
    seconds = min(USUAL_STEPS * max(graph.step_s, 1.0), LONGEST_S) if seconds is None else seconds
    if not LEAST_STEPS * graph.step_s <= seconds <= LONGEST_S:
        raise InputError(f"seconds cannot be {seconds:g}; use {LEAST_STEPS * graph.step_s:g} to {LONGEST_S}")
    if not find_spec("rclpy") or not find_spec("coop_search.msg"):
        raise CoopSearchError(
            "check-driver needs ROS 2 and coop_search's messages; run colcon build, and source the workspace"
        )
    os.environ.update(node_environment(network, whole_graph=False))

    from coop_search.ros.check.listener import listen

    logs = [
        TopicLog(topic, name, namespace=namespace)
        for name in names
        for topic in topics_of(mission.contracts()[name])
    ]
    print(f"Listening for {seconds:g} s in ROS domain {os.environ.get('ROS_DOMAIN_ID') or 0}.", flush=True)
    listen(logs, seconds)
    text, faults = report(logs, mission)
    print(text)
    if faults:
        raise typer.Exit(1)
