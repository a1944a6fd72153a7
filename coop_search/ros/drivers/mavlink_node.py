"""The MAVLink driver as a node."""

import time

from rclpy.node import Node as RosNode

from coop_search.drivers.mavlink.driver import MavlinkDriver
from coop_search.drivers.mavlink.endpoint import autopilot_of
from coop_search.drivers.mavlink.link import Link
from coop_search.ros.drivers.port import DriverPort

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

    def play(self) -> float:
        self._port.publish(self._driver.tick(time.time()))
        self._port.report(self._driver.state)
        return POLL_S

    def close(self) -> None:
        self._driver.close()
