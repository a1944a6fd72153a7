"""The components' messages in their ROS form, for rclpy or for a recording. No number changes on the way."""

import math
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import numpy as np

from coop_search.core.messages import Battery, Header, Message, Odometry
from coop_search.models.messages import DriveCommand, Illuminance

MAP_FRAME = "map"
PLAIN_TYPES = (float, int, bool, str)
# Where ROS has a type, drivers need none of ours.
STANDARD_TYPES: dict[type, str] = {
    Odometry: "nav_msgs/msg/Odometry",
    Battery: "sensor_msgs/msg/BatteryState",
    Illuminance: "sensor_msgs/msg/Illuminance",
    DriveCommand: "geometry_msgs/msg/TwistStamped",
}

Stamper = Callable[[float], Any]  # from mission time to a builtin_interfaces/Time
Encode = Callable[[Any, Stamper], Any]


def body_frame(vehicle: str) -> str:
    return f"{vehicle}/base_link"


def type_name(kind: type) -> str:
    return (
        STANDARD_TYPES.get(kind) or f"coop_search/msg/{'MessageHeader' if kind is Header else kind.__name__}"
    )


def field_hints(kind: type) -> dict[str, Any]:
    hints = get_type_hints(kind, include_extras=True)
    return {name: hints[name] for name in getattr(kind, "__match_args__", ())}


def array_layout(hint: Any) -> tuple[np.dtype[Any], tuple[int, ...]] | None:
    """The element type and shape, if the hint is an array's."""
    array, shape = get_args(hint) if get_origin(hint) is Annotated else (hint, (-1,))
    if get_origin(array) in (None, tuple):
        return None
    return np.dtype(get_args(get_args(array)[1])[0]), shape


class Encoder:
    """Fills ROS messages from ours, by their type hints."""

    def __init__(
        self, constructor: Callable[[str], Callable[..., Any]], sequence: Callable[[Any], Any]
    ) -> None:
        """`constructor` finds a type, whose fields have defaults, by name. `sequence` wraps a flat array."""
        self._constructor, self._sequence = constructor, sequence
        self._encoder_of: Callable[[Any], Encode] = cache(self._plan)

    def encode(self, message: Message, stamp: Stamper) -> Any:
        if type(message) in STANDARD_TYPES:
            return self._standard(message, stamp)
        return self._encoder_of(type(message))(message, stamp)

    def _plan(self, hint: Any) -> Encode:
        if hint in PLAIN_TYPES:
            return lambda value, _: hint(value)
        if layout := array_layout(hint):
            return lambda values, _: self._sequence(np.asarray(values, layout[0]).ravel())
        if get_origin(hint) is tuple:
            encode_item = self._encoder_of(get_args(hint)[0])
            return lambda items, stamp: [encode_item(item, stamp) for item in items]
        make = self._constructor(type_name(hint))
        if hint is Header:
            return lambda own, stamp: make(stamp=stamp(own.stamp_s), source=own.source, sequence=own.sequence)
        fields = [(name, self._encoder_of(each)) for name, each in field_hints(hint).items()]
        return lambda own, stamp: make(**{name: encode(getattr(own, name), stamp) for name, encode in fields})

    def _standard(self, own: Message, stamp: Stamper) -> Any:
        ros = self._constructor(type_name(type(own)))()
        ros.header.stamp, ros.header.frame_id = stamp(own.header.stamp_s), body_frame(own.header.source)
        match own:
            case Odometry():
                ros.header.frame_id, ros.child_frame_id = MAP_FRAME, ros.header.frame_id
                position, turn, velocity = (
                    ros.pose.pose.position,
                    ros.pose.pose.orientation,
                    ros.twist.twist.linear,
                )
                position.x, position.y, position.z = map(float, own.position_m)
                turn.x, turn.y, turn.z, turn.w = map(float, own.orientation)
                velocity.x, velocity.y, velocity.z = map(float, own.velocity_mps)
            case DriveCommand():
                ros.twist.linear.x, ros.twist.angular.z = float(own.speed_mps), float(own.turn_rate_radps)
            case Illuminance():
                ros.illuminance = float(own.illuminance)
            case Battery():
                ros.percentage, ros.voltage = float(own.charge), math.nan
        return ros
