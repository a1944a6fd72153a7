"""A hovering aircraft with a gimbal and a detector, as their own ROS nodes would publish them.

python -m rigs.detector boxes|vision_msgs

It hovers 100 m above (10, 20) and looks north, 45 degrees down, at a person in the middle of its picture.
"""

import sys
import time

from coop_search.ros.startup import start_node

node = start_node("detector", [], namespace="/uav_0")

import rclpy  # noqa: E402
from coop_search.msg import Boxes, CameraScan, VelocityCommand  # noqa: E402
from geometry_msgs.msg import QuaternionStamped  # noqa: E402
from nav_msgs.msg import Odometry  # noqa: E402
from ray_caster import attitude, mounted  # noqa: E402
from sensor_msgs.msg import CameraInfo  # noqa: E402

state, gimbal, info = Odometry(child_frame_id="uav_0/base_link"), QuaternionStamped(), CameraInfo()
state.header.frame_id = gimbal.header.frame_id = "map"
place, turn = state.pose.pose.position, gimbal.quaternion
place.x, place.y, place.z = 10.0, 20.0, 100.0
turn.x, turn.y, turn.z, turn.w = mounted(attitude(1.5707963), 45).as_quat().tolist()
info.width, info.height, info.k = 1920, 1440, [1300.0, 0.0, 990.0, 0.0, 1300.0, 700.0, 0.0, 0.0, 1.0]
boxes = Boxes(boxes_px=[990.0, 700.0, 10.0, 20.0])
if sys.argv[1] == "vision_msgs":
    from vision_msgs.msg import Detection2D, Detection2DArray, ObjectHypothesisWithPose

    boxes = Detection2DArray()
    for name, x_px in (("sheep", 500.0), ("person", 990.0)):
        boxes.detections.append(found := Detection2D(results=[ObjectHypothesisWithPose()]))
        found.results[0].hypothesis.class_id = name
        found.bbox.center.position.x, found.bbox.center.position.y = x_px, 700.0
        found.bbox.size_x, found.bbox.size_y = 10.0, 20.0

sent = {"odom": state, "gimbal": gimbal, "camera_info": info, "boxes": boxes}
publishers = [(node.create_publisher(type(message), topic, 10), message) for topic, message in sent.items()]


def publish():
    for publisher, message in publishers:
        age_ns = 150_000_000 if message is boxes else 0
        message.header.stamp.sec, message.header.stamp.nanosec = divmod(time.time_ns() - age_ns, 10**9)
        publisher.publish(message)


node.create_timer(0.1, publish)
node.create_subscription(VelocityCommand, "velocity_command", lambda _: None, 1)
node.create_subscription(
    CameraScan, "camera_scan", lambda scan: print("placed", *map(round, scan.positions_m), flush=True), 1
)
rclpy.spin(node)
