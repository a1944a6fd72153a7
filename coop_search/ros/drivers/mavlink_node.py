"""The MAVLink driver as a node."""

import time
from contextlib import suppress
from typing import Any

from rclpy.node import Node as RosNode

from coop_search.core.orders import OrderBook, OrdersHeard, OrdersMessage, StandingOrders
from coop_search.drivers.mavlink.driver import MavlinkDriver
from coop_search.drivers.mavlink.endpoint import autopilot_of
from coop_search.drivers.mavlink.link import Link
from coop_search.engine.graph import Channel
from coop_search.ros.conversion import from_ros, ros_type
from coop_search.ros.drivers.port import UNIX_TIME, DriverPort
from coop_search.ros.namespace import team_topic
from coop_search.ros.qos import latched

POLL_S = 0.025


class MavlinkNode:
    """Joins one autopilot to its vehicle's topics."""

    has_work_to_keep = False

    def __init__(self, ros_node: RosNode) -> None:
        self._port = port = DriverPort(ros_node)
        scenario, briefing = port.mission.scenario, port.mission.briefing
        endpoint, system_id = autopilot_of(scenario.driver, list(briefing.team).index(port.vehicle))
        link, uav = Link(endpoint.open(), system_id), briefing.team[port.vehicle]
        self._driver = MavlinkDriver(link, uav, briefing)
        ros_node.get_logger().info(f"MAVLink on {endpoint}")
        port.take_commands(self._driver.commands.admit)
        self._orders = StandingOrders()
        for kind in (OrderBook, OrdersHeard):
            ros_node.create_subscription(
                ros_type(kind), team_topic(ros_node, kind.topic), self._hear_orders, latched()
            )

    def _hear_orders(self, ros_message: Any) -> None:
        """The operator's zones hold even if the search's own node stops."""
        with suppress(ValueError):
            message = from_ros(ros_message, Channel(OrdersMessage), UNIX_TIME)
            assert isinstance(message, OrdersMessage)
            if message.is_sound() and self._orders.merge(message.orders):
                self._driver.steering.note_zones(self._orders.zones)

    def play(self) -> float:
        self._port.publish(self._driver.tick(time.time()))
        self._port.report(self._driver.state)
        return POLL_S

    def close(self) -> None:
        self._driver.close()
