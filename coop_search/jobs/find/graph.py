"""The wiring of the search for a lost person."""

from collections.abc import Callable
from enum import IntEnum
from functools import partial

from coop_search.core.figures import StrategyFigures
from coop_search.core.messages import Battery, Finished, Hold, Odometry
from coop_search.engine.graph import Channel, Node, Task
from coop_search.jobs.operator.graph import HEARD, ORDERS, REPORTS
from coop_search.rescue.briefing import FindBriefing
from coop_search.rescue.messages import SearchRoutes, SearchUpdate
from coop_search.rescue.planner import FindPlanner
from coop_search.rescue.strategy import FindStrategy
from coop_search.rescue.vehicle import FindVehicle


class FindStage(IntEnum):
    """The order of the tasks within a step, after the simulator's."""

    LOOK = 1
    PLAN = 2
    STEER = 3


def search_nodes(
    briefing: FindBriefing, strategy: Callable[[FindBriefing], FindStrategy]
) -> tuple[Node, ...]:
    """The nodes that are the same in simulation and in the field."""
    sends = Channel(SearchRoutes), Channel(Finished), Channel(StrategyFigures)
    plan = Task("plan", FindStage.PLAN, (Channel(SearchUpdate), ORDERS), sends, briefing.steps_per_plan)
    planner = Node("planner", partial(FindPlanner, briefing, strategy), (plan,))
    return *(_vehicle_node(briefing, name) for name in briefing.team), planner


def _vehicle_node(briefing: FindBriefing, name: str) -> Node:
    uav, odometry, updates = briefing.team[name], Channel(Odometry, name), Channel(SearchUpdate)
    steering = odometry, Channel(Battery, name), Channel(Hold), HEARD, Channel(SearchRoutes), updates
    tasks = (
        Task(
            "look",
            FindStage.LOOK,
            (odometry, Channel(uav.sensor.scan_type, name), ORDERS),
            (updates, *REPORTS),
        ),
        Task("steer", FindStage.STEER, steering, (Channel(uav.motion.command_type, name),)),
    )
    return Node(name, partial(FindVehicle, briefing, name), tasks, aboard=True)
