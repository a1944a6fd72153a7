"""Opens a rosbag2, and reads the components' messages from it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rosbags.highlevel import AnyReader, AnyReaderError
from rosbags.rosbag2 import ReaderError
from rosbags.typesys import Stores, get_typestore

from coop_search.core.errors import InputError
from coop_search.core.messages import Message
from coop_search.formats.ros_decoding import decode
from coop_search.formats.ros_encoding import type_name

MAX_MESSAGES = 2_000_000
MISSION_TIME_S = 30 * 86_400  # later stamps count from 1970, and not from the mission's start


@contextmanager
def open_bag(path: Path) -> Iterator[AnyReader]:
    try:
        with AnyReader([path], default_typestore=get_typestore(Stores.ROS2_JAZZY)) as reader:
            yield reader
    except (AnyReaderError, ReaderError, FileNotFoundError) as error:
        raise InputError(
            f"is not a whole rosbag2 ({error}); give its folder, or run `ros2 bag reindex`"
        ) from error


def read_messages(path: Path, topics: Mapping[str, tuple[type[Message], str]]) -> list[Message]:
    """The sound messages on these topics, each with its kind and vehicle, in order of their stamps.

    Stamps of the wall clock are counted from the first that was recorded.
    """
    with open_bag(path) as reader:
        wanted = [each for each in reader.connections if each.topic in topics and each.msgcount]
        if sum(each.msgcount for each in wanted) > MAX_MESSAGES:
            raise InputError(f"has over {MAX_MESSAGES:,} messages; split it with `ros2 bag convert`")
        for each in wanted:
            if each.msgtype != (expected := type_name(topics[each.topic][0])):
                raise InputError(f"has {each.msgtype} on {each.topic}, not {expected}; check the scenario")
        start_ns: list[int] = []

        def stamp_s(stamp: Any) -> float:
            time_ns = stamp.sec * 10**9 + stamp.nanosec
            start_ns[:] = start_ns or [time_ns * (stamp.sec > MISSION_TIME_S)]
            return (time_ns - start_ns[0]) / 1e9

        messages = [
            decode(reader.deserialize(data, each.msgtype), *topics[each.topic], stamp_s)
            for each, _, data in (reader.messages(wanted) if wanted else ())
        ]
    return sorted((each for each in messages if each.is_sound()), key=lambda each: each.header.stamp_s)
