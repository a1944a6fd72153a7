"""The wiring of the UAV search."""

from enum import IntEnum
from functools import partial

from coop_search.core.figures import StrategyFigures
from coop_search.core.messages import Battery, Hold, Odometry
from coop_search.core.orders import StandingOrders
from coop_search.engine.graph import Channel, Node, Task
from coop_search.jobs.operator.graph import HEARD, ORDERS, REPORTS
from coop_search.targets.briefing import Briefing
from coop_search.targets.messages import (
    Checkpoint,
    CopUpdate,
    Detections,
    Maps,
    Plans,
    Recovery,
    Rewards,
)
from coop_search.targets.planner import Planner
from coop_search.targets.reward_map import RewardMap
from coop_search.targets.strategy import UavStrategy
from coop_search.targets.vehicle import Vehicle

SHOWN = Channel(Maps), Channel(StrategyFigures)


class UavStage(IntEnum):
    """The order of the tasks within a step, after the simulator's."""

    DETECT = 1
    FUSE = 2
    REWARD = 3
    PLAN = 4
    STEER = 5


def search_nodes(briefing: Briefing, strategy: UavStrategy) -> tuple[Node, ...]:
    """The nodes that are the same in simulation and in the field."""
    vehicles = tuple(_vehicle_node(briefing, strategy, name) for name in briefing.team)
    if briefing.planner.aboard:
        return vehicles
    every = briefing.steps_per_plan
    to_planner, recovery = (Channel(Rewards), Channel(Checkpoint)), Channel(Recovery)
    reward = Task(
        "update", UavStage.REWARD, (Channel(CopUpdate), recovery, ORDERS), (*to_planner, *SHOWN), every
    )
    plan = Task(
        "plan",
        UavStage.PLAN,
        (*to_planner, ORDERS),
        (Channel(Plans), recovery, Channel(StrategyFigures)),
        every,
    )
    return (
        *vehicles,
        Node(
            "reward_map",
            lambda: RewardMap(briefing, strategy.reward_model(briefing), StandingOrders()),
            (reward,),
        ),
        Node("planner", lambda: Planner(briefing, strategy.planner), (plan,)),
    )


def _vehicle_node(briefing: Briefing, strategy: UavStrategy, name: str) -> Node:
    odometry = Channel(Odometry, name)
    steering = (odometry, Channel(Battery, name), Channel(Hold), HEARD, Channel(Plans), Channel(CopUpdate))
    tasks = [
        Task(
            "detect",
            UavStage.DETECT,
            (odometry, Channel(briefing.team[name].sensor.scan_type, name), ORDERS),
            (Channel(Detections), *REPORTS),
        ),
        Task("fuse", UavStage.FUSE, (Channel(Detections),), (Channel(CopUpdate),)),
        Task("steer", UavStage.STEER, steering, (Channel(briefing.team[name].motion.command_type, name),)),
    ]
    if briefing.planner.aboard and name == next(iter(briefing.team)):
        tasks.append(Task("share_maps", UavStage.REWARD, (), SHOWN, briefing.steps_per_plan))
    return Node(name, partial(Vehicle, briefing, strategy, name), tuple(tasks), aboard=True)
