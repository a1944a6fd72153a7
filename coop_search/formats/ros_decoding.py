"""The components' messages from their ROS form, whether rclpy or a recording gives it."""

from array import array
from collections.abc import Callable
from functools import cache
from typing import Any, get_args, get_origin

import numpy as np

from coop_search.core.messages import Battery, Header, Message, Odometry
from coop_search.formats.ros_encoding import PLAIN_TYPES, array_layout, field_hints
from coop_search.models.messages import DriveCommand, Illuminance

Clock = Callable[[Any], float]  # from a builtin_interfaces/Time to mission time


def decode(ros: Any, kind: Any, vehicle: str, stamp_s: Clock) -> Message:
    """On a vehicle's own topics, the topic names the source. An array of a bad length is a ValueError."""
    if kind in _STANDARD_DECODERS:
        return _STANDARD_DECODERS[kind](Header(stamp_s(ros.header.stamp), vehicle, 0), ros)
    if vehicle:
        ros.header.source = vehicle
    return _decoder(kind)(ros, stamp_s)


@cache
def _decoder(hint: Any) -> Callable[[Any, Clock], Any]:
    if hint in PLAIN_TYPES:
        return lambda value, _: value
    if hint is Header:
        return lambda ros, stamp_s: Header(stamp_s(ros.stamp), ros.source, ros.sequence)
    if layout := array_layout(hint):
        dtype, shape = layout
        # rclpy's arrays need no copy. A recording's are read-only, and may not be aligned.
        return lambda values, _: (np.frombuffer if type(values) is array else np.array)(
            values, dtype
        ).reshape(shape)
    if get_origin(hint) is tuple:
        decode_item = _decoder(get_args(hint)[0])
        return lambda items, stamp_s: tuple([decode_item(item, stamp_s) for item in items])
    fields = [(name, each not in PLAIN_TYPES and _decoder(each)) for name, each in field_hints(hint).items()]
    return lambda ros, stamp_s: hint(
        *[read(getattr(ros, name), stamp_s) if read else getattr(ros, name) for name, read in fields]
    )


def _odometry(header: Header, ros: Any) -> Odometry:
    position, turn, velocity = ros.pose.pose.position, ros.pose.pose.orientation, ros.twist.twist.linear
    return Odometry(
        header,
        (position.x, position.y, position.z),
        (turn.x, turn.y, turn.z, turn.w),
        (velocity.x, velocity.y, velocity.z),
    )


_STANDARD_DECODERS: dict[type, Callable[[Header, Any], Message]] = {
    Odometry: _odometry,
    DriveCommand: lambda header, ros: DriveCommand(header, ros.twist.linear.x, ros.twist.angular.z),
    Illuminance: lambda header, ros: Illuminance(header, ros.illuminance),
    Battery: lambda header, ros: Battery(header, ros.percentage),
}
