"""The two ways in which the rover driver moves a robot: by its wheels' topic, or by goals for its Nav2."""

import math
import time
from typing import Any

from action_msgs.srv import CancelGoal
from geometry_msgs.msg import PoseStamped, Twist, TwistStamped, Vector3
from rclpy.duration import Duration
from rclpy.node import Node as RosNode

from coop_search.drivers.rover import STOP, RoverDriver, own_topic
from coop_search.engine.graph import Channel
from coop_search.ros.conversion import from_ros, ros_type
from coop_search.ros.drivers.port import UNIX_TIME
from coop_search.ros.launch_arguments import for_launcher
from coop_search.ros.namespace import team_namespace, team_topic
from coop_search.ros.qos import live
from coop_search.sources.messages import Orders

STOPPING_S = 1.0  # of stop commands; then the topic is left to whoever drives the robot by hand
CANCEL_PERIOD_S = 0.3
LAST_WORD_S = 0.3
COMMAND_TYPES = {"geometry_msgs/msg/TwistStamped": TwistStamped, "geometry_msgs/msg/Twist": Twist}
NEEDS_NETWORK = for_launcher("a robot on another machine needs --network")


class Wheels:
    """Commands as a Twist or a TwistStamped."""

    def __init__(self, ros_node: RosNode, driver: RoverDriver, vehicle: str) -> None:
        self._ros_node, self._driver = ros_node, driver
        self._topic = own_topic(
            driver.settings, vehicle, driver.settings.command_topic, team_namespace(ros_node)
        )
        self._publisher: Any = None
        self._driven_s = 0.0

    def look(self) -> None:
        """The robot's own subscription says which of the two types it takes."""
        if self._publisher:
            return
        taken = {each.topic_type for each in self._ros_node.get_subscriptions_info_by_topic(self._topic)}
        if name := next((name for name in COMMAND_TYPES if name in taken), None):
            self._publisher = self._ros_node.create_publisher(COMMAND_TYPES[name], self._topic, 1)
            self._driven_s = time.monotonic()  # a driver that was killed may have left the robot moving

    def drive(self) -> str:
        """Returns the state to report."""
        command = self._driver.wheels(time.time())
        if not self._publisher:
            return f"nothing takes a Twist or TwistStamped on {self._topic}; {NEEDS_NETWORK}"
        if command != STOP:
            self._driven_s = time.monotonic()
        if time.monotonic() - self._driven_s <= STOPPING_S:
            self._send(*command)
        return self._driver.state

    def close(self) -> None:
        if self._publisher:
            self._send(*STOP)
            self._publisher.wait_for_all_acked(Duration(seconds=LAST_WORD_S))

    def _send(self, speed_mps: float, turn_radps: float) -> None:
        message = Twist(linear=Vector3(x=float(speed_mps)), angular=Vector3(z=float(turn_radps)))
        if self._publisher.msg_type is TwistStamped:
            message = TwistStamped(twist=message)
            # By the robot's clock, since its controller drops commands that look old.
            message.header.stamp = UNIX_TIME.stamp(time.time() - self._driver.localiser.clock.offset_s)
            message.header.frame_id = "base_link"
        self._publisher.publish(message)


class Nav2:
    """Goals for bt_navigator, which turns each into a call of its action. A stop cancels every such call."""

    def __init__(self, ros_node: RosNode, driver: RoverDriver, vehicle: str) -> None:
        self._driver, self._topic = (
            driver,
            own_topic(driver.settings, vehicle, str(driver.settings.goal_topic), team_namespace(ros_node)),
        )
        self._goals = ros_node.create_publisher(PoseStamped, self._topic, 1)
        service = f"{self._topic.rpartition('/')[0]}/navigate_to_pose/_action/cancel_goal"
        self._cancel = ros_node.create_client(CancelGoal, service)
        self._is_found = False
        self._driven_s = self._cancelled_s = 0.0
        ros_node.create_subscription(
            ros_type(Orders), team_topic(ros_node, Orders.topic), self._hear, live(1)
        )

    def look(self) -> None:
        was_found = self._is_found
        self._is_found = self._cancel.service_is_ready() and self._goals.get_subscription_count() > 0
        if self._is_found and not was_found:
            self._driven_s = time.monotonic()  # a driver that was killed may have left a goal

    def drive(self) -> str:
        """Returns the state to report. No goal is sent that could not be cancelled."""
        if not self._is_found:
            return f"no Nav2 takes goals on {self._topic}; start it, and {NEEDS_NETWORK}"
        is_new, now_s = self._driver.renew_goal(time.time()), time.monotonic()
        if goal := self._driver.goals.current:
            self._driven_s = now_s
            if is_new:
                message = PoseStamped()  # with no stamp, which asks Nav2 for its latest transform
                message.header.frame_id = self._driver.settings.area_frame.lstrip("/")
                place, facing = message.pose.position, message.pose.orientation
                place.x, place.y = goal.x_m, goal.y_m
                facing.z, facing.w = math.sin(goal.heading_rad / 2), math.cos(goal.heading_rad / 2)
                self._goals.publish(message)
        elif is_new or (
            now_s - self._driven_s <= STOPPING_S and now_s - self._cancelled_s >= CANCEL_PERIOD_S
        ):
            self._cancel.call_async(CancelGoal.Request())  # more than once, since a goal may be on its way
            self._cancelled_s = now_s
        return self._driver.state

    def close(self) -> None:
        for _ in range(2 * self._is_found):
            self._cancel.call_async(CancelGoal.Request())
            time.sleep(LAST_WORD_S)

    def _hear(self, message: Any) -> None:
        orders = from_ros(message, Channel(Orders), UNIX_TIME)
        assert isinstance(orders, Orders)
        self._driver.goals.hear(orders)
