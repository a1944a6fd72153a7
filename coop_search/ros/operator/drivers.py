"""Tells the operator's watch what the drivers report on /diagnostics."""

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.node import Node as RosNode

from coop_search.jobs.operator.watch import TeamWatch
from coop_search.ros.qos import live

DRIVERS = ("driver", "camera")  # each reports as <vehicle>_<one of these>
DEPTH = 100


def follow_drivers(ros_node: RosNode, watch: TeamWatch) -> None:
    """A driver knows what the search does not, such as that the pilot has taken over."""

    def hear(message: DiagnosticArray) -> None:
        for status in message.status:
            vehicle, _, driver = status.name.rpartition("_")
            if driver in DRIVERS and vehicle in watch.vehicles:
                watch.note_driver(
                    vehicle, driver, "" if status.level == DiagnosticStatus.OK else status.message
                )

    ros_node.create_subscription(DiagnosticArray, "diagnostics", hear, live(DEPTH))
