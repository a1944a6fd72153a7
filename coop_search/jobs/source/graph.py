"""The wiring of the source search."""

from collections.abc import Callable
from enum import IntEnum
from functools import partial

from coop_search.core.figures import StrategyFigures
from coop_search.core.messages import Battery, Finished, Hold, Odometry
from coop_search.engine.graph import SIMULATOR, Channel, Node, Task
from coop_search.jobs.operator.graph import HEARD, ORDERS, REPORTS
from coop_search.models.messages import DriveCommand
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.controller import Controller
from coop_search.sources.messages import Orders, RobotUpdate, SourceEstimates
from coop_search.sources.robot import Robot
from coop_search.sources.strategy import SourceStrategy


class SourceStage(IntEnum):
    """The order of the tasks within a step."""

    SIMULATE = 0
    SENSE = 1
    DECIDE = 2
    STEER = 3


def simulator_node(briefing: SourceBriefing, build: Callable[[], object]) -> Node:
    commands = tuple(Channel(DriveCommand, name) for name in briefing.robots)
    senses = tuple(
        Channel(kind, name) for name in briefing.robots for kind in (Odometry, briefing.field.message)
    )
    return Node(SIMULATOR, build, (Task("step", SourceStage.SIMULATE, commands, senses),))


def search_nodes(briefing: SourceBriefing, strategy: Callable[[], SourceStrategy]) -> tuple[Node, ...]:
    """The nodes that are the same in simulation and in the field."""
    decisions = tuple(map(Channel, (Orders, SourceEstimates, Finished, StrategyFigures)))
    decide = Task("decide", SourceStage.DECIDE, (Channel(RobotUpdate), Channel(Hold), ORDERS), decisions)
    return (
        *(_robot_node(briefing, name) for name in briefing.robots),
        Node("controller", lambda: Controller(briefing, strategy()), (decide,)),
    )


def _robot_node(briefing: SourceBriefing, name: str) -> Node:
    senses = (Channel(Odometry, name), Channel(briefing.field.message, name), ORDERS)
    peers = (Channel(RobotUpdate),) if briefing.separation_m else ()
    steering = (Channel(Orders), Channel(Hold), HEARD, Channel(Battery, name), *peers)
    tasks = (
        Task("sense", SourceStage.SENSE, senses, (Channel(RobotUpdate), *REPORTS)),
        Task("steer", SourceStage.STEER, steering, (Channel(DriveCommand, name),)),
    )
    return Node(name, partial(Robot, briefing, name), tasks, aboard=True)
