"""The camera's driver as a node."""

import time
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from geometry_msgs.msg import QuaternionStamped
from rclpy.node import Node as RosNode
from sensor_msgs.msg import CameraInfo

from coop_search.core.messages import Header, Odometry
from coop_search.drivers.camera.boxes import Boxes
from coop_search.drivers.camera.driver import CameraDriver
from coop_search.drivers.camera.lens import Calibration
from coop_search.engine.graph import Channel
from coop_search.formats.ros_encoding import type_name
from coop_search.jobs.loading import open_searchers_mission
from coop_search.models.messages import CameraScan
from coop_search.models.motion.flight import Flight
from coop_search.ros.conversion import from_ros, ros_type, to_ros
from coop_search.ros.drivers.port import UNIX_TIME
from coop_search.ros.operation import report_health
from coop_search.ros.parameters import LaunchParameters
from coop_search.ros.qos import latched, live
from coop_search.ros.wall_clock import SENSOR_DEPTH, WARNING_PERIOD_S

POLL_S = 0.05
VISION_TYPE = "vision_msgs/msg/Detection2DArray"


class CameraNode:
    """Joins a `CameraDriver` to a detector's topics. It runs in its vehicle's namespace."""

    has_work_to_keep = False

    def __init__(self, ros_node: RosNode) -> None:
        launch = LaunchParameters.declare(ros_node)
        briefing = open_searchers_mission(launch.scenario, False, launch.allow_code).briefing
        self._ros_node, self._vehicle = ros_node, launch.component
        camera = briefing.team[self._vehicle].sensor
        self._settings, self._driver = camera.settings, CameraDriver(self._vehicle, camera, briefing.step_s)
        camera.placed(Header(0.0, "", 0), camera.view(Flight(0.0, 0.0, 0.0)), np.empty((0, 2)))  # compiles it
        self._boxes: Any = None
        self._type_fault = self._state = ""
        self._publisher = ros_node.create_publisher(ros_type(CameraScan), CameraScan.topic, latched())
        self._subscribe(ros_type(Odometry), Odometry.topic, self._hear_odometry)
        self._subscribe(CameraInfo, self._settings.camera_info_topic, self._hear_calibration)
        if self._driver.poses.has_gimbal:
            self._subscribe(QuaternionStamped, self._settings.gimbal_topic, self._hear_gimbal)
        report_health(ros_node, f"{self._vehicle}_camera", lambda: self._state)

    def play(self) -> float:
        if self._boxes is None:
            self._find_detector()
        for scan in self._driver.scans(time.time()):
            self._publisher.publish(to_ros(scan, UNIX_TIME))
        if (state := self._type_fault or self._driver.state) != self._state:
            self._state = state
            self._ros_node.get_logger().info(state)
        return POLL_S

    def close(self) -> None:
        """It holds nothing."""

    def _subscribe(self, kind: Any, topic: str, hear: Any) -> Any:
        return self._ros_node.create_subscription(kind, topic, hear, live(SENSOR_DEPTH))

    def _find_detector(self) -> None:
        """Its publisher says which of the two types it sends."""
        topic = self._ros_node.resolve_topic_name(self._settings.boxes_topic)
        offered = {each.topic_type for each in self._ros_node.get_publishers_info_by_topic(topic)}
        self._type_fault = ""
        if type_name(Boxes) in offered:
            self._boxes = self._subscribe(ros_type(Boxes), topic, self._hear_boxes)
        elif VISION_TYPE in offered and find_spec("vision_msgs"):
            kind = import_module("vision_msgs.msg").Detection2DArray
            self._boxes = self._subscribe(kind, topic, self._hear_detections)
        elif offered:
            self._type_fault = (
                f"cannot read {min(offered)} on {topic}; "
                f"send {type_name(Boxes)}, or {VISION_TYPE} with vision_msgs installed here"
            )

    def _hear_boxes(self, message: Any) -> None:
        if len(message.boxes_px) % 4:
            self._ros_node.get_logger().warning(
                "dropped a picture: boxes_px needs four numbers a box", throttle_duration_sec=WARNING_PERIOD_S
            )
            return
        boxes: Any = from_ros(message, Channel(Boxes, self._vehicle), UNIX_TIME)
        self._driver.take(boxes, time.time())

    def _hear_detections(self, message: Any) -> None:
        header = Header(UNIX_TIME.stamp_s(message.header.stamp), self._vehicle, 0)
        self._driver.take(
            Boxes.of_detections(header, message.detections, self._settings.classes), time.time()
        )

    def _hear_odometry(self, message: Any) -> None:
        state: Any = from_ros(message, Channel(Odometry, self._vehicle), UNIX_TIME)
        self._driver.poses.note_odometry(state)

    def _hear_gimbal(self, message: Any) -> None:
        header, turn = message.header, message.quaternion
        stamp_s = UNIX_TIME.stamp_s(header.stamp)
        self._driver.poses.note_gimbal(stamp_s, header.frame_id, (turn.x, turn.y, turn.z, turn.w))

    def _hear_calibration(self, info: Any) -> None:
        calibration = Calibration(
            (info.width, info.height),
            tuple(info.k),
            info.distortion_model,
            tuple(info.d),
            tuple(info.r),
            tuple(info.p),
            (info.binning_x, info.binning_y),
            (info.roi.x_offset, info.roi.y_offset, info.roi.width, info.roi.height),
        )
        self._driver.calibrate(UNIX_TIME.stamp_s(info.header.stamp), calibration)
