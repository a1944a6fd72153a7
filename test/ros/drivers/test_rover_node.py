"""The rover driver's process between the rig's robots and commands that the test sends."""

import math
import signal
import time

import numpy as np
import pytest

pytest.importorskip("coop_search.msg")

import rclpy
from coop_search.msg import Hold
from geometry_msgs.msg import TwistStamped
from nav_msgs.msg import Odometry
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions
from rigs.field import Field
from waiting import wait_until

from coop_search.ros.qos import latched, live

pytestmark = pytest.mark.xdist_group("ros")


class Commander:
    def __init__(self, field, context):
        self.field, self.states = field, {}
        self.node = node = rclpy.create_node("commander", context=context, namespace=field.namespace)
        self.executor = SingleThreadedExecutor(context=context)
        self.executor.add_node(node)
        self.hold = node.create_publisher(Hold, "hold", latched())
        self.wheels = [node.create_publisher(TwistStamped, f"robot_{i}/cmd_vel", latched()) for i in (0, 1)]
        node.create_subscription(
            Odometry, "robot_0/odom", lambda state: self.states.update(last=state), live(1)
        )

    def drive(self):
        """Sends both robots round a circle. Returns whether each is being driven."""
        command = TwistStamped()
        command.header.stamp = self.node.get_clock().now().to_msg()
        command.twist.linear.x, command.twist.angular.z = 0.2, 0.15
        for wheels in self.wheels:
            wheels.publish(command)
        self.executor.spin_once(0)
        return self.driven()

    def driven(self):
        return [any(robot[3:]) for row in self.field.truth()[-1:] for robot in row]

    def pause(self, paused):
        hold = Hold(paused=paused)
        hold.header.stamp = self.node.get_clock().now().to_msg()
        self.hold.publish(hold)


@pytest.fixture
def commander(tmp_path, monkeypatch):
    with Field(tmp_path, "/red") as field:
        for name, value in field.environment.items():
            monkeypatch.setenv(name, value)
        context = rclpy.Context()
        rclpy.init(context=context, signal_handler_options=SignalHandlerOptions.NO)
        commander = Commander(field, context)
        yield commander
        commander.node.destroy_node()
        rclpy.shutdown(context=context)


def test_both_kinds_of_robot_pass_the_check_and_stop_when_they_must(commander):
    field = commander.field
    scenario = field.start_rovers()
    starts = field.plan_drivers(scenario, "rover")
    drivers = [start() for start in starts]
    wait_until(lambda: commander.drive() == [True, True])
    check = field.check(scenario, "--seconds", 3)
    wait_until(lambda: commander.drive() and check.poll() is not None)
    assert field.log("check").endswith("No faults.\n")

    wait_until(lambda: commander.driven() == [False, False], 10)  # commands have stopped
    wait_until(lambda: commander.drive() == [True, True], 10)
    commander.pause(True)
    wait_until(lambda: commander.drive() == [False, False], 10)
    commander.pause(False)
    wait_until(lambda: commander.drive() == [True, True], 10)

    drivers[0].send_signal(signal.SIGKILL)
    drivers[1].terminate()
    wait_until(lambda: commander.drive() == [True, False], 10)  # only a killed driver leaves its robot moving
    starts[0]()
    wait_until(lambda: commander.driven() == [False, False])
    stopped_s = time.time()

    def has_new_state():
        commander.executor.spin_once(0)
        return commander.states["last"].header.stamp.sec > stopped_s

    wait_until(has_new_state, 10)
    place, truth_m = commander.states["last"].pose.pose.position, field.truth()[-1][0][:2]
    assert math.dist(truth_m, (1, 1)) > 0.3
    np.testing.assert_allclose((place.x, place.y), truth_m, atol=0.03)
