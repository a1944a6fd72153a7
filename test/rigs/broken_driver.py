"""A driver for robots that drive in circles. It breaks the contract in one way for each but the first.

Usage: python -m rigs.broken_driver
"""

import math
import time

import rclpy
from geometry_msgs.msg import Twist, TwistStamped
from nav_msgs.msg import Odometry
from rclpy.duration import Duration
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import Illuminance

# Each flaw, with the topic and the finding that it should earn.
FLAWS = {
    "none": None,
    "no light": ("illuminance", "missing topic"),
    "deaf": ("cmd_vel", "missing topic"),
    "mute": ("illuminance", "silent topic"),
    "plain twist": ("cmd_vel", "wrong type"),
    "deadline": ("cmd_vel", "QoS mismatch"),
    "replay": ("cmd_vel", "QoS mismatch"),
    "own frame": ("odom", "wrong frame"),
    "slow": ("illuminance", "slow rate"),
    "frozen": ("illuminance", "stale stamps"),
    "late": ("odom", "stale stamps or skewed clock"),
    "early": ("odom", "skewed clock"),
    "sideways": ("odom", "heading disagrees with motion"),
    "nan": ("illuminance", "bad values"),
}
TICK_S = 0.25
RADIUS_M, TURN_RADPS = 0.2, 0.2


def offer(node, name, flaw):
    """Returns the function that publishes the robot's messages of one tick."""
    odometry = node.create_publisher(Odometry, f"/{name}/odom", 1)
    light = flaw != "no light" and node.create_publisher(Illuminance, f"/{name}/illuminance", 1)
    qos = {
        "deadline": QoSProfile(depth=1, deadline=Duration(seconds=1)),
        "replay": QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL),
    }.get(flaw, 1)
    if flaw != "deaf":
        kind = Twist if flaw == "plain twist" else TwistStamped
        node.create_subscription(kind, f"/{name}/cmd_vel", lambda _: print("moved", flush=True), qos)

    def publish(tick):
        now_s, state = time.time(), Odometry(child_frame_id=f"{name}/base_link")
        reading = Illuminance(illuminance=math.nan if flaw == "nan" else 5.0)
        for message, stamp_s in (
            (state, now_s + {"late": -4, "early": 4}.get(flaw, 0)),
            (reading, 0 if flaw == "frozen" else now_s),
        ):
            message.header.stamp.sec, message.header.stamp.nanosec = int(stamp_s), int(stamp_s % 1 * 1e9)
        state.header.frame_id = "odom" if flaw == "own frame" else "map"
        angle, pose = TURN_RADPS * now_s, state.pose.pose
        pose.position.x, pose.position.y = 0.5 + RADIUS_M * math.cos(angle), 0.5 + RADIUS_M * math.sin(angle)
        heading = angle if flaw == "sideways" else angle + math.pi / 2
        pose.orientation.z, pose.orientation.w = math.sin(heading / 2), math.cos(heading / 2)
        state.twist.twist.linear.x = RADIUS_M * TURN_RADPS
        odometry.publish(state)
        if light and flaw != "mute" and (flaw != "slow" or tick % 8 == 0):
            light.publish(reading)

    return publish


if __name__ == "__main__":
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node("broken_driver")
    robots = [offer(node, f"robot_{index}", flaw) for index, flaw in enumerate(FLAWS)]
    print("ready", flush=True)
    for tick in range(10**9):
        for publish in robots:
            publish(tick)
        rclpy.spin_once(node, timeout_sec=0)
        time.sleep(TICK_S)
