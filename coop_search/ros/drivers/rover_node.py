"""The wheeled-robot driver as a node."""

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped, Vector3
from rclpy.clock import Clock, ClockType
from rclpy.duration import Duration
from rclpy.node import Node as RosNode

from coop_search.core.messages import Battery, Hold, Message, Odometry
from coop_search.drivers.rover import STOP, Pose, RoverDriver, own_topic
from coop_search.engine.graph import Channel
from coop_search.models.messages import Illuminance
from coop_search.ros.conversion import from_ros, ros_type
from coop_search.ros.drivers.port import UNIX_TIME, DriverPort
from coop_search.ros.qos import latched, live

COMMAND_PERIOD_S = 0.05
LOOK_PERIOD_S = 0.5
STOPPING_S = 1.0  # of stop commands; then the topic is left to whoever drives the robot by hand
LAST_WORD_S = 0.3
COMMAND_TYPES = {"geometry_msgs/msg/TwistStamped": TwistStamped, "geometry_msgs/msg/Twist": Twist}


class RoverNode:
    """Joins a `RoverDriver` to the robot's own topics and to those of the contract."""

    has_work_to_keep = True  # the last command must be a stop

    def __init__(self, ros_node: RosNode) -> None:
        self._ros_node, self._port = ros_node, DriverPort(ros_node, Illuminance)
        # It lasts as long as the launch, so a restarted driver does not take its robot to be at the start.
        self._anchor_file = Path(self._port.launch.scenario).with_name(f"{self._port.vehicle}_anchor.json")
        self._is_anchored = self._anchor_file.exists()
        anchor = Pose(*json.loads(self._anchor_file.read_text())) if self._is_anchored else None
        self._driver = driver = RoverDriver(self._port.mission.scenario, self._port.vehicle, anchor)
        self._command_topic = own_topic(driver.settings, self._port.vehicle, driver.settings.command_topic)
        self._wheels: Any = None
        self._driven_s = 0.0

        settings = driver.settings
        self._relay(
            Odometry, settings.odometry_topic, lambda own, frame: driver.locate(own, frame, time.time())
        )
        self._relay(
            Illuminance, settings.illuminance_topic, lambda own, _: driver.read_light(own, time.time())
        )
        self._relay(Battery, settings.battery_topic, lambda own, _: driver.read_battery(own, time.time()))
        self._port.take_commands(driver.admit)
        ros_node.create_subscription(ros_type(Hold), f"/{Hold.topic}", self._hold, latched())
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self._search = ros_node.create_timer(LOOK_PERIOD_S, self._find_wheels, clock=steady)
        ros_node.create_timer(COMMAND_PERIOD_S, self._drive, clock=steady)

    def play(self) -> float:
        if self._driver.anchor and not self._is_anchored:
            draft = self._anchor_file.with_suffix(".draft")
            draft.write_text(json.dumps(self._driver.anchor))
            draft.replace(self._anchor_file)
            self._is_anchored = True
        return COMMAND_PERIOD_S

    def close(self) -> None:
        if self._wheels:
            self._send(*STOP)
            self._wheels.wait_for_all_acked(Duration(seconds=LAST_WORD_S))

    def _relay(self, kind: type[Message], topic: str, take: Callable[[Any, str], list[Message]]) -> None:
        """`take` gets each of the robot's own messages with its frame_id."""
        channel = Channel(kind, self._port.vehicle)
        self._ros_node.create_subscription(
            ros_type(kind),
            own_topic(self._driver.settings, self._port.vehicle, topic),
            lambda message: self._port.publish(
                take(from_ros(message, channel, UNIX_TIME), message.header.frame_id)
            ),
            live(1),
        )

    def _hold(self, message: Any) -> None:
        hold = from_ros(message, Channel(Hold), UNIX_TIME)
        assert isinstance(hold, Hold)
        self._driver.hold(hold, time.time())

    def _find_wheels(self) -> None:
        """The robot's own subscription says which of the two types it takes."""
        taken = {
            each.topic_type for each in self._ros_node.get_subscriptions_info_by_topic(self._command_topic)
        }
        if name := next((name for name in COMMAND_TYPES if name in taken), None):
            self._wheels = self._ros_node.create_publisher(COMMAND_TYPES[name], self._command_topic, 1)
            self._driven_s = time.monotonic()  # a driver that was killed may have left the robot moving
            self._search.cancel()

    def _drive(self) -> None:
        command = self._driver.wheels(time.time())
        if not self._wheels:
            return self._port.report(
                f"nothing takes a Twist or TwistStamped on {self._command_topic}; "
                "a robot on another machine needs --network"
            )
        self._port.report(self._driver.state)
        if command != STOP:
            self._driven_s = time.monotonic()
        if time.monotonic() - self._driven_s <= STOPPING_S:
            self._send(*command)
        return None

    def _send(self, speed_mps: float, turn_radps: float) -> None:
        message = Twist(linear=Vector3(x=float(speed_mps)), angular=Vector3(z=float(turn_radps)))
        if self._wheels.msg_type is TwistStamped:
            message = TwistStamped(twist=message)
            # By the robot's clock, since its controller drops commands that look old.
            message.header.stamp = UNIX_TIME.stamp(time.time() - self._driver.clock.offset_s)
            message.header.frame_id = "base_link"
        self._wheels.publish(message)
