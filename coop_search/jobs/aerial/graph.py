"""The wiring that the jobs with UAVs share."""

from collections.abc import Callable

from coop_search.core.messages import Battery, Message, Odometry
from coop_search.engine.graph import SIMULATOR, Channel, Node, Task
from coop_search.flying.briefing import FlightBriefing


def simulator_node(briefing: FlightBriefing, build: Callable[[], object], truth: type[Message]) -> Node:
    """It runs first in each step."""
    commands = tuple(Channel(uav.motion.command_type, name) for name, uav in briefing.team.items())
    senses = tuple(
        Channel(kind, name)
        for name, uav in briefing.team.items()
        for kind in (Odometry, uav.sensor.scan_type, Battery)[: 3 if uav.base else 2]
    )
    return Node(SIMULATOR, build, (Task("step", 0, commands, (*senses, Channel(truth))),))
