"""The components' messages as rclpy's, and back."""

from array import array
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from coop_search.core.messages import Message
from coop_search.engine.graph import Channel
from coop_search.formats.ros_decoding import decode
from coop_search.formats.ros_encoding import Encoder, type_name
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
    return decode(ros_message, channel.kind, channel.vehicle, timebase.stamp_s)
