"""The components' messages as rclpy's, and back."""

from array import array
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, get_args, get_origin

import numpy as np

from coop_search.core.messages import Battery, Header, Message, Odometry
from coop_search.engine.graph import Channel
from coop_search.formats.ros_encoding import Encoder, array_layout, field_hints, type_name
from coop_search.models.messages import DriveCommand, Illuminance
from coop_search.ros.timebase import Timebase


@cache
def _type_named(name: str) -> Any:
    package, _, kind = name.split("/")
    return getattr(import_module(f"{package}.msg"), kind)


def _sequence(values: Any) -> Any:
    """rclpy takes an array.array many times faster than an ndarray."""
    return array("q" if values.dtype == np.int64 else values.dtype.char, values.tobytes())


_ENCODER = Encoder(_type_named, _sequence)


def ros_type(kind: type) -> Any:
    return _type_named(type_name(kind))


def to_ros(message: Message, timebase: Timebase) -> Any:
    return _ENCODER.encode(message, timebase.stamp)


def from_ros(ros_message: Any, channel: Channel, timebase: Timebase) -> Message:
    """On a vehicle's own topics, the topic names the source. An array of a bad length is a ValueError."""
    if channel.kind in _STANDARD_DECODERS:
        header = Header(timebase.stamp_s(ros_message.header.stamp), channel.vehicle, 0)
        return _STANDARD_DECODERS[channel.kind](header, ros_message)
    if channel.vehicle:
        ros_message.header.source = channel.vehicle
    kind: Any = channel.kind
    return _decoder(kind)(ros_message, timebase)


@cache
def _decoder(hint: Any) -> Callable[[Any, Timebase], Any]:
    if hint in (float, int, bool, str):
        return lambda value, _: value
    if hint is Header:
        return lambda ros, timebase: Header(timebase.stamp_s(ros.stamp), ros.source, ros.sequence)
    if layout := array_layout(hint):
        return lambda values, _: np.array(values, layout[0]).reshape(layout[1])
    if get_origin(hint) is tuple:
        decode_item = _decoder(get_args(hint)[0])
        return lambda items, timebase: tuple(decode_item(item, timebase) for item in items)
    fields = [(name, _decoder(each)) for name, each in field_hints(hint).items()]
    return lambda ros, timebase: hint(*(decode(getattr(ros, name), timebase) for name, decode in fields))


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
