"""The wheeled-robot driver as a node."""

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from geometry_msgs.msg import PoseWithCovarianceStamped
from nav_msgs.msg import Odometry as RosOdometry
from rclpy.node import Node as RosNode
from std_msgs import msg as std_msgs

from coop_search.core.messages import Battery, Hold, Message, Odometry
from coop_search.drivers.rover import RoverDriver, own_topic, sensor_topic
from coop_search.drivers.rover_pose import Pose
from coop_search.engine.graph import Channel
from coop_search.formats.ros_encoding import type_name
from coop_search.ros.conversion import from_ros, ros_type
from coop_search.ros.drivers.port import UNIX_TIME, DriverPort
from coop_search.ros.drivers.rover_outputs import Nav2, Wheels
from coop_search.ros.namespace import team_namespace, team_topic
from coop_search.ros.qos import latched, live
from coop_search.ros.timebase import steady_timer

COMMAND_PERIOD_S = 0.05
LOOK_PERIOD_S = 0.5
READING_DEPTH = 50  # counts are summed, so none may be dropped
NUMBER_TYPES = {
    f"std_msgs/msg/{name}": getattr(std_msgs, name)
    for name in (
        "Float32",
        "Float64",
        *(f"{kind}{bits}" for kind in ("Int", "UInt") for bits in (8, 16, 32, 64)),
    )
}


class RoverNode:
    """Joins a `RoverDriver` to the robot's own topics and to those of the contract."""

    has_work_to_keep = True  # the last command must be a stop

    def __init__(self, ros_node: RosNode) -> None:
        self._ros_node, self._port = ros_node, DriverPort(ros_node, with_senses=True)
        vehicle, mission = self._port.vehicle, self._port.mission
        # It lasts as long as the launch, so a restarted driver does not take its robot to be at the start.
        self._anchor_file = Path(self._port.launch.scenario).with_name(f"{vehicle}_anchor.json")
        self._is_anchored = self._anchor_file.exists()
        anchor = Pose(*json.loads(self._anchor_file.read_text())) if self._is_anchored else None
        self._driver = driver = RoverDriver(mission, vehicle, anchor)
        settings, self._reading_type = driver.settings, mission.briefing.field.message
        self._output = (Nav2 if settings.goal_topic else Wheels)(ros_node, driver, vehicle)
        self._sensor_topic = self._own_topic(sensor_topic(settings, self._reading_type))
        self._sensor: Any = None

        self._relay(
            settings.odometry_topic,
            RosOdometry,
            lambda own: driver.locate(self._decoded(own, Odometry), own.header.frame_id, time.time()),
        )
        self._relay(
            settings.battery_topic,
            ros_type(Battery),
            lambda own: driver.read_battery(self._decoded(own, Battery), time.time()),
        )
        if settings.pose_topic:
            # AMCL keeps its last pose for late readers; slam_toolbox does not.
            for qos in (latched(), live(1)):
                topic = self._own_topic(settings.pose_topic)
                ros_node.create_subscription(PoseWithCovarianceStamped, topic, self._fix, qos)
        self._port.take_commands(driver.admit)
        ros_node.create_subscription(ros_type(Hold), team_topic(ros_node, Hold.topic), self._hold, latched())
        steady_timer(ros_node, LOOK_PERIOD_S, self._look)
        steady_timer(ros_node, COMMAND_PERIOD_S, self._drive)

    def play(self) -> float:
        anchor = self._driver.localiser.anchor
        if anchor and not (self._is_anchored or self._driver.settings.pose_topic):
            draft = self._anchor_file.with_suffix(".draft")
            draft.write_text(json.dumps(anchor))
            draft.replace(self._anchor_file)
            self._is_anchored = True
        return COMMAND_PERIOD_S

    def close(self) -> None:
        self._output.close()

    def _own_topic(self, topic: str) -> str:
        return own_topic(self._driver.settings, self._port.vehicle, topic, team_namespace(self._ros_node))

    def _decoded(self, message: Any, kind: type[Message]) -> Any:
        return from_ros(message, Channel(kind, self._port.vehicle), UNIX_TIME)

    def _relay(self, topic: str, kind: Any, take: Callable[[Any], list[Message]], depth: int = 1) -> Any:
        topic = self._own_topic(topic)
        return self._ros_node.create_subscription(
            kind, topic, lambda own: self._port.publish(take(own)), live(depth)
        )

    def _fix(self, message: Any) -> None:
        fix, covariance = (
            self._decoded(RosOdometry(header=message.header, pose=message.pose), Odometry),
            message.pose.covariance,
        )
        self._driver.localiser.take_fix(fix, message.header.frame_id, max(covariance[0], covariance[7]))

    def _hold(self, message: Any) -> None:
        hold = from_ros(message, Channel(Hold), UNIX_TIME)
        assert isinstance(hold, Hold)
        self._driver.hold(hold, time.time())

    def _look(self) -> None:
        """The sensor's own publisher says whether it gives our message or a bare number."""
        self._output.look()
        if self._sensor:
            return
        driver, kind, topic = self._driver, self._reading_type, self._sensor_topic
        given = {each.topic_type for each in self._ros_node.get_publishers_info_by_topic(topic)}
        if type_name(kind) in given:
            self._sensor = self._relay(
                topic,
                ros_type(kind),
                lambda own: driver.read(self._decoded(own, kind), time.time()),
                READING_DEPTH,
            )
        elif name := next((name for name in NUMBER_TYPES if name in given), None):
            self._sensor = self._relay(
                topic,
                NUMBER_TYPES[name],
                lambda own: driver.read_number(float(own.data), time.time()),
                READING_DEPTH,
            )

    def _drive(self) -> None:
        state = self._output.drive()
        if not self._sensor and state == self._driver.state:
            state += f"; nothing gives a {type_name(self._reading_type)} or a number on {self._sensor_topic}"
        self._port.report(state)
