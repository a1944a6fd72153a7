"""The operator's side of a node: its health on /diagnostics, and pausing real vehicles."""

import time
from collections.abc import Callable
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.clock import Clock, ClockType
from rclpy.node import Node as RosNode
from std_srvs.srv import Trigger

from coop_search.core.messages import Author, Hold
from coop_search.ros.conversion import ros_type, to_ros
from coop_search.ros.qos import latched
from coop_search.ros.timebase import Timebase

HEALTH_PERIOD_S = 1.0
HEALTHY_STATES = ("searching", "running")


def report_health(ros_node: RosNode, name: str, state: Callable[[], str]) -> None:
    """Any state but the healthy ones is a warning."""
    publisher = ros_node.create_publisher(DiagnosticArray, "/diagnostics", latched())

    def report() -> None:
        text = str(state())
        level = DiagnosticStatus.OK if text in HEALTHY_STATES else DiagnosticStatus.WARN
        message = DiagnosticArray(
            status=[DiagnosticStatus(level=level, name=name, message=text, hardware_id=name)]
        )
        message.header.stamp = ros_node.get_clock().now().to_msg()
        publisher.publish(message)

    ros_node.create_timer(HEALTH_PERIOD_S, report, clock=Clock(clock_type=ClockType.STEADY_TIME))


def offer_pause(ros_node: RosNode, timebase: Timebase) -> None:
    publisher, author = (
        ros_node.create_publisher(ros_type(Hold), f"/{Hold.topic}", latched()),
        Author("operator"),
    )

    def hold(paused: bool, reply: Any) -> Any:
        publisher.publish(to_ros(Hold(author.header(timebase.time_s(time.time_ns())), paused), timebase))
        reply.success, reply.message = True, "vehicles loiter or stand" if paused else "vehicles search"
        return reply

    for name, paused in (("/pause", True), ("/resume", False)):
        ros_node.create_service(Trigger, name, lambda _, reply, paused=paused: hold(paused, reply))
