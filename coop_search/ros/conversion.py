"""The components' messages as ROS messages, and back, with no change to any number."""

from array import array
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints

import numpy as np

from coop_search.core.messages import Header, Message
from coop_search.engine.graph import Channel
from coop_search.ros.standard_messages import STANDARD_TYPES
from coop_search.ros.timebase import Timebase

Convert = Callable[[Any, Timebase], Any]


class Codec(NamedTuple):
    encode: Convert
    decode: Convert


def ros_type(kind: type) -> Any:
    if kind in STANDARD_TYPES:
        return STANDARD_TYPES[kind].ros_type
    return getattr(import_module("coop_search.msg"), "MessageHeader" if kind is Header else kind.__name__)


def to_ros(message: Message, timebase: Timebase) -> Any:
    kind = type(message)
    return (STANDARD_TYPES[kind] if kind in STANDARD_TYPES else _codec(kind)).encode(message, timebase)


def from_ros(ros_message: Any, channel: Channel, timebase: Timebase) -> Message:
    """On a vehicle's own topics, the topic names the source. Raises ValueError if an array has a bad length."""
    if channel.kind in STANDARD_TYPES:
        header = Header(timebase.stamp_s(ros_message.header.stamp), channel.vehicle, 0)
        return STANDARD_TYPES[channel.kind].decode(ros_message, header)
    if channel.vehicle:
        ros_message.header.source = channel.vehicle
    return _codec(channel.kind).decode(ros_message, timebase)


@cache
def _codec(hint: Any) -> Codec:
    if hint in (float, int, bool, str):
        return Codec(lambda value, _: hint(value), lambda value, _: value)
    if hint is Header:
        header_type = ros_type(Header)
        return Codec(
            lambda own, base: header_type(
                stamp=base.stamp(own.stamp_s), source=own.source, sequence=own.sequence
            ),
            lambda ros, base: Header(base.stamp_s(ros.stamp), ros.source, ros.sequence),
        )
    if get_origin(hint) is tuple:
        encode, decode = _codec(get_args(hint)[0])
        return Codec(
            lambda items, base: [encode(item, base) for item in items],
            lambda items, base: tuple(decode(item, base) for item in items),
        )
    if get_origin(hint) is Annotated:
        return _array_codec(*get_args(hint))
    return _record_codec(hint) if get_origin(hint) is None else _array_codec(hint, (-1,))


def _array_codec(hint: Any, shape: tuple[int, ...]) -> Codec:
    """Through array.array, which rclpy takes many times faster than an ndarray."""
    dtype = np.dtype(get_args(get_args(hint)[1])[0])
    code = "q" if dtype == np.int64 else dtype.char
    return Codec(
        lambda values, _: array(code, np.asarray(values, dtype).tobytes()),
        lambda values, _: np.array(values, dtype).reshape(shape),
    )


def _record_codec(kind: type) -> Codec:
    record_type, hints = ros_type(kind), get_type_hints(kind, include_extras=True)
    fields = [(name, *_codec(hints[name])) for name in record_type.get_fields_and_field_types()]
    return Codec(
        lambda own, base: record_type(
            **{name: encode(getattr(own, name), base) for name, encode, _ in fields}
        ),
        lambda ros, base: kind(**{name: decode(getattr(ros, name), base) for name, _, decode in fields}),
    )
