"""The operator's side of a node: its health on /diagnostics, and holding the vehicles."""

import time
from collections.abc import Callable

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.node import Node as RosNode

from coop_search.core.messages import Author, Hold
from coop_search.ros.conversion import ros_type, to_ros
from coop_search.ros.namespace import team_topic
from coop_search.ros.qos import latched
from coop_search.ros.timebase import Timebase, steady_timer

HEALTH_PERIOD_S = 1.0
HEALTHY_STATES = ("searching", "running")


def report_health(ros_node: RosNode, name: str, state: Callable[[], str]) -> None:
    """Any state but the healthy ones is a warning."""
    publisher = ros_node.create_publisher(DiagnosticArray, team_topic(ros_node, "diagnostics"), latched())

    def report() -> None:
        text = str(state())
        level = DiagnosticStatus.OK if text in HEALTHY_STATES else DiagnosticStatus.WARN
        message = DiagnosticArray(
            status=[DiagnosticStatus(level=level, name=name, message=text, hardware_id=name)]
        )
        message.header.stamp = ros_node.get_clock().now().to_msg()
        publisher.publish(message)

    steady_timer(ros_node, HEALTH_PERIOD_S, report)


def hold_sender(ros_node: RosNode, timebase: Timebase) -> Callable[[bool], None]:
    """On the wall clock, time cannot stand still, so the vehicles are told to."""
    publisher, author = (
        ros_node.create_publisher(ros_type(Hold), Hold.topic, latched()),
        Author("operator"),
    )

    def send(paused: bool) -> None:
        publisher.publish(to_ros(Hold(author.header(timebase.time_s(time.time_ns())), paused), timebase))

    return send
