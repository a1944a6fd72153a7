"""A driver's side of the contract. Its node is in its vehicle's namespace, and its times are Unix times."""

import time
from collections.abc import Callable, Iterable
from typing import Any

from rclpy.node import Node as RosNode

from coop_search.core.messages import Battery, Message, Odometry
from coop_search.engine.graph import Channel
from coop_search.jobs.loading import open_searchers_mission
from coop_search.ros.conversion import from_ros, ros_type, to_ros
from coop_search.ros.operation import report_health
from coop_search.ros.parameters import LaunchParameters
from coop_search.ros.qos import latched, live
from coop_search.ros.timebase import Timebase
from coop_search.ros.wall_clock import WARNING_PERIOD_S

UNIX_TIME = Timebase()
COMMAND_DEPTH = 10


class DriverPort:
    """Takes the vehicle's commands, and publishes its odometry, its battery and perhaps its readings."""

    def __init__(self, ros_node: RosNode, with_senses: bool = False) -> None:
        self.launch = LaunchParameters.declare(ros_node)
        self.vehicle = self.launch.component
        self.mission: Any = open_searchers_mission(
            self.launch.scenario, simulated=False, allow_code=self.launch.allow_code
        )
        self._ros_node = ros_node
        senses = self.mission.contracts()[self.vehicle].senses if with_senses else ()
        kinds: list[type[Message]] = [Odometry, Battery, *senses]
        self._publishers = {
            kind: ros_node.create_publisher(ros_type(kind), kind.topic, latched()) for kind in kinds
        }
        self._state = "starting"
        report_health(ros_node, f"{self.vehicle}_driver", lambda: self._state)

    def take_commands(self, admit: Callable[[Any, float], bool]) -> None:
        kind = self.mission.contracts()[self.vehicle].motion.command_type

        def hear(ros_message: Any) -> None:
            if not admit(from_ros(ros_message, Channel(kind, self.vehicle), UNIX_TIME), time.time()):
                self._ros_node.get_logger().warning(
                    "dropped a command that was stale, repeated or out of range",
                    throttle_duration_sec=WARNING_PERIOD_S,
                )

        self._ros_node.create_subscription(ros_type(kind), kind.topic, hear, live(COMMAND_DEPTH))

    def publish(self, messages: Iterable[Message]) -> None:
        for message in messages:
            self._publishers[type(message)].publish(to_ros(message, UNIX_TIME))

    def report(self, state: str) -> None:
        if state != self._state:
            self._state = state
            self._ros_node.get_logger().info(state)
