"""The messages for which ROS has a standard type, so that drivers need none of ours."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from geometry_msgs import msg as geometry
from nav_msgs import msg as nav
from sensor_msgs import msg as sensor

from coop_search.core.messages import Battery, Header, Message, Odometry
from coop_search.core.source_messages import DriveCommand, Illuminance
from coop_search.ros.timebase import Timebase

MAP_FRAME = "map"


class StandardType(NamedTuple):
    ros_type: Any
    encode: Callable[[Any, Timebase], Any]
    decode: Callable[[Any, Header], Message]


def body_frame(vehicle: str) -> str:
    return f"{vehicle}/base_link"


def _stamped(ros: Any, own: Message, timebase: Timebase, frame: str = "") -> Any:
    ros.header.stamp = timebase.stamp(own.header.stamp_s)
    ros.header.frame_id = frame or body_frame(own.header.source)
    return ros


def _encode_odometry(own: Odometry, timebase: Timebase) -> Any:
    ros = nav.Odometry(child_frame_id=body_frame(own.header.source))
    position, turn, velocity = ros.pose.pose.position, ros.pose.pose.orientation, ros.twist.twist.linear
    position.x, position.y, position.z = map(float, own.position_m)
    turn.x, turn.y, turn.z, turn.w = map(float, own.orientation)
    velocity.x, velocity.y, velocity.z = map(float, own.velocity_mps)
    return _stamped(ros, own, timebase, MAP_FRAME)


def _decode_odometry(ros: Any, header: Header) -> Odometry:
    position, turn, velocity = ros.pose.pose.position, ros.pose.pose.orientation, ros.twist.twist.linear
    return Odometry(
        header,
        (position.x, position.y, position.z),
        (turn.x, turn.y, turn.z, turn.w),
        (velocity.x, velocity.y, velocity.z),
    )


def _encode_drive(own: DriveCommand, timebase: Timebase) -> Any:
    ros = geometry.TwistStamped()
    ros.twist.linear.x, ros.twist.angular.z = float(own.speed_mps), float(own.turn_rate_radps)
    return _stamped(ros, own, timebase)


STANDARD_TYPES: dict[type, StandardType] = {
    Odometry: StandardType(nav.Odometry, _encode_odometry, _decode_odometry),
    DriveCommand: StandardType(
        geometry.TwistStamped,
        _encode_drive,
        lambda ros, header: DriveCommand(header, ros.twist.linear.x, ros.twist.angular.z),
    ),
    Illuminance: StandardType(
        sensor.Illuminance,
        lambda own, base: _stamped(sensor.Illuminance(illuminance=float(own.illuminance)), own, base),
        lambda ros, header: Illuminance(header, ros.illuminance),
    ),
    Battery: StandardType(
        sensor.BatteryState,
        lambda own, base: _stamped(
            sensor.BatteryState(percentage=float(own.charge), voltage=math.nan), own, base
        ),
        lambda ros, header: Battery(header, ros.percentage),
    ),
}
