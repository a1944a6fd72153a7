"""Keeping a rosbag2 readable while it is written, although an MCAP file can be read only once it is closed.

Each message goes to three files. The short one is closed and published at every checkpoint. The long one
replaces a hundred short ones, so that readers need not open thousands of files. The whole one replaces all.
"""

import shutil
from collections import Counter
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import Any, Final, NamedTuple

import yaml
from rosbags.interfaces import Connection
from rosbags.rosbag2 import StoragePlugin, Writer

from coop_search.formats.ledger import Ledger

BAG_VERSION: Final = 8  # the newest that every release of Jazzy reads
METADATA, INFORMATION = "metadata.yaml", "rosbag2_bagfile_information"
SHORT, LONG, WHOLE = range(3)
SHORTS_IN_A_LONG = 100
# A large team has a hundred topics, and its metadata is read and written at every checkpoint.
LOADER, DUMPER = getattr(yaml, "CSafeLoader", yaml.SafeLoader), getattr(yaml, "CSafeDumper", yaml.SafeDumper)


class Topic(NamedTuple):
    """A recorded topic, with the definition of its messages."""

    name: str
    type_name: str
    definition: str
    type_hash: str


class BagPart:
    """One MCAP file, which rosbags writes as a bag of its own."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._writer = Writer(folder, version=BAG_VERSION, storage_plugin=StoragePlugin.MCAP)
        self._writer.open()
        self._connections: dict[str, Connection] = {}

    def write(self, topic: Topic, time_ns: int, data: memoryview) -> None:
        if topic.name not in self._connections:
            self._connections[topic.name] = self._writer.add_connection(
                topic.name, topic.type_name, msgdef=topic.definition, rihs01=topic.type_hash
            )
        self._writer.write(self._connections[topic.name], time_ns, data)

    def close(self) -> dict[str, Any]:
        """Returns its metadata."""
        self._writer.close()
        return yaml.load((self.folder / METADATA).read_bytes(), LOADER)[INFORMATION]


class PartedBag:
    """The bag `name` in a ledger's folder. At any moment it holds every message up to the last checkpoint."""

    def __init__(self, ledger: Ledger, name: str) -> None:
        self._ledger, self._name = ledger, name
        self._cleanup = ExitStack()
        self._drafts = self._cleanup.enter_context(ledger.drafts())
        self._numbers = count()
        self._open = {SHORT: self._new_part(), LONG: self._new_part(), WHOLE: BagPart(self._drafts / name)}
        self._published: list[tuple[int, dict[str, Any]]] = []  # the length and metadata of each part
        self._has_news = False

    def write(self, topic: Topic, time_ns: int, data: memoryview) -> None:
        for part in self._open.values():
            part.write(topic, time_ns, data)
        self._has_news = True

    def checkpoint(self) -> None:
        if self._has_news:
            shorts = sum(length == SHORT for length, _ in self._published)
            self._publish(LONG if shorts + 1 >= SHORTS_IN_A_LONG else SHORT)
            self._open = {length: self._open.get(length) or self._new_part() for length in range(WHOLE + 1)}
            self._has_news = False

    def close(self) -> None:
        with self._cleanup:
            self._publish(WHOLE)

    def _new_part(self) -> BagPart:
        return BagPart(self._drafts / f"{self._name}_{next(self._numbers)}")

    def _publish(self, length: int) -> None:
        """Close the part of this length and the shorter ones, which it replaces."""
        closing = [self._open.pop(each) for each in range(length + 1)]
        *_, metadata = [part.close() for part in closing]
        outdated = [each["relative_file_paths"][0] for span, each in self._published if span < length]
        self._published = [*(part for part in self._published if part[0] >= length), (length, metadata)]
        draft, file = closing[-1].folder, metadata["relative_file_paths"][0]
        joined = _joined([each for _, each in self._published])
        (draft / METADATA).write_text(yaml.dump({INFORMATION: joined}, Dumper=DUMPER), encoding="utf-8")
        self._ledger.publish(
            {f"{self._name}/{each}": draft / each for each in (file, METADATA)},
            [f"{self._name}/{each}" for each in outdated],
        )
        for part in closing:
            shutil.rmtree(part.folder)


def _joined(parts: list[dict[str, Any]]) -> dict[str, Any]:
    """The metadata of one bag that is split into these parts."""
    starts_ns = [part["starting_time"]["nanoseconds_since_epoch"] for part in parts]
    end_ns = max(ns + part["duration"]["nanoseconds"] for ns, part in zip(starts_ns, parts, strict=True))
    topics, counts = {}, Counter[str]()
    for topic in (topic for part in parts for topic in part["topics_with_message_count"]):
        name = topic["topic_metadata"]["name"]
        topics[name] = topic
        counts[name] += topic["message_count"]
    return parts[0] | {
        "relative_file_paths": [part["relative_file_paths"][0] for part in parts],
        "files": [part["files"][0] for part in parts],
        "starting_time": {"nanoseconds_since_epoch": min(starts_ns)},
        "duration": {"nanoseconds": end_ns - min(starts_ns)},
        "message_count": counts.total(),
        "topics_with_message_count": [
            each | {"message_count": counts[name]} for name, each in topics.items()
        ],
    }
