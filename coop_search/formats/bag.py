"""A rosbag2 recording in MCAP, which holds its own message definitions. Writing it needs no ROS."""

import time
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from itertools import count
from typing import Any

import numpy as np
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from coop_search.core.messages import Message
from coop_search.formats.bag_parts import METADATA, PartedBag, Topic
from coop_search.formats.ledger import Ledger
from coop_search.formats.results import RECORDING
from coop_search.formats.ros_encoding import Encoder, type_name

CHECKPOINT_S = 2.0


class Bag:
    """The mission's messages in their ROS form. A kill loses only those since the last checkpoint."""

    def __init__(self, ledger: Ledger, ros_time_ns: Callable[[float], int]) -> None:
        """A recording that is already in the folder, from before a restart, is left as it is."""
        self._ros_time_ns = ros_time_ns
        self._types = get_typestore(Stores.ROS2_JAZZY)
        definitions: dict[str, Any] = {}
        for file in files("coop_search.definitions").iterdir():
            if file.name.endswith(".msg"):
                definitions |= get_types_from_msg(file.read_text(), f"coop_search/msg/{file.name[:-4]}")
        self._types.register(definitions)
        self._encoder = Encoder(lambda name: partial(self._make, name), lambda values: values)
        names = (RECORDING if start == 1 else f"{RECORDING}-{start}" for start in count(1))
        name = next(name for name in names if not (ledger.folder / name / METADATA).exists())
        self._parts = PartedBag(ledger, name)
        self._topics: dict[str, Topic] = {}
        self._checkpoint_due_s = 0.0

    def write(self, topic: str, message: Message) -> None:
        name = type_name(type(message))
        if topic not in self._topics:
            definition, _ = self._types.generate_msgdef(name, ros_version=2)
            self._topics[topic] = Topic(f"/{topic}", name, definition, self._types.hash_rihs01(name))
        data = self._types.serialize_cdr(self._encoder.encode(message, self._stamp), name)
        self._parts.write(self._topics[topic], self._ros_time_ns(message.header.stamp_s), data)

    def checkpoint_if_due(self) -> None:
        if time.monotonic() >= self._checkpoint_due_s:
            self._parts.checkpoint()
            self._checkpoint_due_s = time.monotonic() + CHECKPOINT_S

    def close(self) -> None:
        self._parts.close()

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
