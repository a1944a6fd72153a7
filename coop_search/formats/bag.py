"""A rosbag2 recording in MCAP, which holds its own message definitions. Writing it needs no ROS."""

from collections.abc import Callable
from functools import partial
from importlib.resources import files
from itertools import count
from pathlib import Path
from typing import Any, Final

import numpy as np
from rosbags.interfaces import Connection, Nodetype
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from coop_search.core.messages import Message
from coop_search.formats.results import RECORDING
from coop_search.formats.ros_encoding import Encoder, type_name

BAG_VERSION: Final = 8  # the newest that every release of Jazzy reads


class Bag:
    def __init__(self, folder: Path, ros_time_ns: Callable[[float], int]) -> None:
        """A recording that is already in the folder, from before a restart, is left as it is."""
        self._ros_time_ns = ros_time_ns
        self._types = get_typestore(Stores.ROS2_JAZZY)
        definitions: dict[str, Any] = {}
        for file in files("coop_search.definitions").iterdir():
            if file.name.endswith(".msg"):
                definitions |= get_types_from_msg(file.read_text(), f"coop_search/msg/{file.name[:-4]}")
        self._types.register(definitions)
        self._encoder = Encoder(lambda name: partial(self._make, name), lambda values: values)
        paths = (folder / (RECORDING if part == 1 else f"{RECORDING}-{part}") for part in count(1))
        path = next(path for path in paths if not path.exists())
        self._writer = Writer(path, version=BAG_VERSION, storage_plugin=StoragePlugin.MCAP)
        self._writer.open()
        self._connections: dict[str, Connection] = {}

    def write(self, topic: str, message: Message) -> None:
        name = type_name(type(message))
        if topic not in self._connections:
            self._connections[topic] = self._writer.add_connection(f"/{topic}", name, typestore=self._types)
        data = self._types.serialize_cdr(self._encoder.encode(message, self._stamp), name)
        self._writer.write(self._connections[topic], self._ros_time_ns(message.header.stamp_s), data)

    def close(self) -> None:
        self._writer.close()

    def _stamp(self, time_s: float) -> Any:
        return self._types.types["builtin_interfaces/msg/Time"](*divmod(self._ros_time_ns(time_s), 10**9))

    def _make(self, name: str, /, **given: Any) -> Any:
        fields = self._types.fielddefs[name][1]
        return self._types.types[name](
            *(given[key] if key in given else self._zero(*kind) for key, kind in fields)
        )

    def _zero(self, node: Nodetype, details: Any) -> Any:
        """The default of a field of one of the standard types that we use."""
        if node == Nodetype.NAME:
            return self._make(details)
        if node == Nodetype.BASE:
            return "" if details[0] == "string" else np.zeros((), details[0]).item()
        (_, (element, _)), length = details
        return np.zeros(length if node == Nodetype.ARRAY else 0, element)
