"""Differential-drive robots under lamps, as a ROS 2 program that knows only standard messages.

Usage: python -m rigs.rovers PLAN.json TRUTH.jsonl
Like stock robots, they have their own odometry frames and clocks, and keep their last command for ever.
"""

import json
import math
import random
import sys
import time
from pathlib import Path

import numpy as np
import rclpy
from action_msgs.srv import CancelGoal
from builtin_interfaces.msg import Time
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped, Twist, TwistStamped, Vector3
from nav_msgs.msg import Odometry
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import Illuminance
from std_msgs.msg import Int32

TRACK_M = 0.3
TOP_WHEEL_MPS = 0.8
WHEEL_ACCELERATION_MPS2 = 2.5
TICK_S = 0.04


class Rover:
    def __init__(self, node, lamps, noise, namespace, pose, odometry_pose, stamped, clock_error_s):
        self.pose, self.odometry_pose = list(pose), list(odometry_pose)
        self.lamps, self.noise, self.clock_error_s = lamps, noise, clock_error_s
        self.wheels_mps, self.wanted_mps = [0.0, 0.0], [0.0, 0.0]
        self.random, self.ticks = random.Random(namespace), 0
        self.odometry = node.create_publisher(Odometry, f"{namespace}/odom", qos_profile_sensor_data)
        self.light = node.create_publisher(Illuminance, f"{namespace}/illuminance", qos_profile_sensor_data)
        kind, obey = (TwistStamped, self.obey_if_fresh) if stamped else (Twist, self.obey)
        node.create_subscription(kind, f"{namespace}/cmd_vel", obey, 10)

    def obey_if_fresh(self, message):
        if abs(time.time() + self.clock_error_s - message.header.stamp.sec) < 3:
            self.obey(message.twist)

    def obey(self, twist):
        wheels = [twist.linear.x + side * twist.angular.z * TRACK_M / 2 for side in (-1, 1)]
        self.wanted_mps = [min(max(each, -TOP_WHEEL_MPS), TOP_WHEEL_MPS) for each in wheels]

    def roll(self, elapsed_s):
        most = WHEEL_ACCELERATION_MPS2 * elapsed_s
        for side in (0, 1):
            self.wheels_mps[side] += min(max(self.wanted_mps[side] - self.wheels_mps[side], -most), most)
        left, right = self.wheels_mps
        speed, turn = (left + right) / 2, (right - left) / TRACK_M
        for pose in (self.pose, self.odometry_pose):
            pose[0] += speed * elapsed_s * math.cos(pose[2] + turn * elapsed_s / 2)
            pose[1] += speed * elapsed_s * math.sin(pose[2] + turn * elapsed_s / 2)
            pose[2] += turn * elapsed_s

        state = Odometry(child_frame_id="base_footprint")
        seconds, nanoseconds = divmod(time.time_ns() + int(self.clock_error_s * 1e9), 10**9)
        state.header.stamp, state.header.frame_id = Time(sec=seconds, nanosec=nanoseconds), "odom"
        self.stamp = state.header.stamp
        place, facing = state.pose.pose.position, state.pose.pose.orientation
        place.x, place.y, heading = self.odometry_pose
        facing.z, facing.w = math.sin(heading / 2), math.cos(heading / 2)
        state.twist.twist.linear.x, state.twist.twist.angular.z = speed, turn
        self.odometry.publish(state)
        self.ticks += 1
        if self.ticks % 3 == 0:
            lux = sum(power / math.dist((*self.pose[:2], 0), lamp) ** 2 for *lamp, power in self.lamps)
            self.light.publish(
                Illuminance(header=state.header, illuminance=lux * self.random.gauss(1, self.noise))
            )


class IndoorRover(Rover):
    """Its odometry drifts, and it counts. It has the topics, QoS and tolerances of AMCL and bt_navigator.

    It is not Nav2: its pose is the truth with noise, and it drives straight at a goal.
    """

    def __init__(self, node, lamps, noise, namespace, **rest):
        super().__init__(node, lamps, noise, namespace, **rest)
        self.goal, self.fixed, self.counting = None, None, np.random.default_rng(len(namespace))
        kept = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self.fixes = node.create_publisher(PoseWithCovarianceStamped, f"{namespace}/amcl_pose", kept)
        self.counter = node.create_publisher(Int32, f"{namespace}/counts", 10)
        node.create_subscription(PoseStamped, f"{namespace}/goal_pose", self.take_goal, 10)
        node.create_service(CancelGoal, f"{namespace}/navigate_to_pose/_action/cancel_goal", self.cancel)

    def take_goal(self, goal):
        assert goal.header.frame_id == "map"
        self.goal = goal.pose.position.x, goal.pose.position.y

    def cancel(self, _, response):
        if self.goal:
            self.goal, self.wanted_mps = None, [0.0, 0.0]
        return response

    def roll(self, elapsed_s):
        x, y, heading = self.pose
        if self.goal and math.dist(self.goal, (x, y)) < 0.25:
            self.cancel(None, None)
        if self.goal:
            error = math.remainder(math.atan2(self.goal[1] - y, self.goal[0] - x) - heading, math.tau)
            self.obey(Twist(linear=Vector3(x=0.25 * (abs(error) < 0.4)), angular=Vector3(z=2 * error)))
        self.odometry_pose[2] += 0.1 * sum(self.wheels_mps) / 2 * elapsed_s
        super().roll(elapsed_s)
        rate = 2 + sum(power / 20 / math.dist((x, y, 0), lamp) ** 2 for *lamp, power in self.lamps)
        self.counter.publish(Int32(data=int(self.counting.poisson(rate * elapsed_s))))
        if not self.fixed or math.dist(self.fixed[:2], (x, y)) > 0.25 or abs(self.fixed[2] - heading) > 0.2:
            self.fixed, fix = (x, y, heading), PoseWithCovarianceStamped()
            fix.header.stamp, fix.header.frame_id = self.stamp, "map"
            place, facing = fix.pose.pose.position, fix.pose.pose.orientation
            place.x, place.y = (self.random.gauss(each, 0.01) for each in self.pose[:2])
            facing.z, facing.w = math.sin(self.pose[2] / 2), math.cos(self.pose[2] / 2)
            self.fixes.publish(fix)


def main(plan_file, truth_file):
    plan = json.loads(Path(plan_file).read_text())
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node("rovers")
    kind = IndoorRover if plan.get("indoors") else Rover
    rovers = [kind(node, plan["lamps"], plan["noise"], **each) for each in plan["rovers"]]
    rolled_s = time.monotonic()

    def tick():
        nonlocal rolled_s
        elapsed_s, rolled_s = min(time.monotonic() - rolled_s, 0.2), time.monotonic()
        for rover in rovers:
            rover.roll(elapsed_s)
        print(json.dumps([[*rover.pose, *rover.wanted_mps] for rover in rovers]), file=truth, flush=True)

    node.create_timer(TICK_S, tick)
    with Path(truth_file).open("w") as truth:
        rclpy.spin(node)


if __name__ == "__main__":
    main(*sys.argv[1:])
