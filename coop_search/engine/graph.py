"""The one description of a mission that both hosts run.

A node holds one component: a plain object whose task methods take the time and an inbox, and return
messages. Each step of the mission runs the tasks in the order of their stages.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from coop_search.core.messages import Message

SIMULATOR = "simulator"
RECORDER = "recorder"


class Channel(NamedTuple):
    """A topic: shared by all, or aboard one vehicle."""

    kind: type[Message]
    vehicle: str = ""

    @classmethod
    def of(cls, message: Message) -> "Channel":
        return cls(type(message), message.header.source if message.onboard else "")

    @property
    def topic(self) -> str:
        return f"{self.vehicle}/{self.kind.topic}" if self.vehicle else self.kind.topic


class Receiver(Protocol):
    """What stands between the senders and a task, such as a radio."""

    def receive(self, now_s: float, sent: Iterable[Message]) -> list[Message]:
        """What has arrived by now, given what was sent since the last call."""


@dataclass(frozen=True)
class Task:
    """A method of a component, `(now_s, inbox) -> messages`. It runs every so many steps and at the last."""

    method: str
    stage: int
    reads: tuple[Channel, ...] = ()
    writes: tuple[Channel, ...] = ()
    every: int = 1
    receiver: Callable[[], Receiver] | None = None  # by default everything arrives at once


@dataclass(frozen=True)
class Node:
    """A component, how to build it, and the tasks that it runs."""

    name: str
    build: Callable[[], object]
    tasks: tuple[Task, ...]
    aboard: bool = False  # a vehicle, which has a namespace of its own


@dataclass(frozen=True)
class Graph:
    """A mission's nodes, and its clock."""

    nodes: tuple[Node, ...]
    step_s: float
    last_step: int

    def __post_init__(self) -> None:
        tasks = [task for _, task in self.tasks()]
        written = {(task.stage, channel) for task in tasks for channel in task.writes}
        for task in tasks:
            for channel in task.reads:
                if (task.stage, channel) in written:
                    raise ValueError(
                        f"stage {task.stage} both reads and writes {channel.topic}: that is a race"
                    )

    def tasks(self) -> Iterator[tuple[Node, Task]]:
        return ((node, task) for node in self.nodes for task in node.tasks)

    def node(self, name: str) -> Node:
        return {node.name: node for node in self.nodes}[name]

    def without(self, name: str) -> "Graph":
        return Graph(tuple(node for node in self.nodes if node.name != name), self.step_s, self.last_step)

    def time_s(self, step: int) -> float:
        """Whole nanoseconds, so that a ROS stamp holds it exactly."""
        return round(step * self.step_s * 1e9) / 1e9

    def is_due(self, task: Task, step: int) -> bool:
        return step % task.every == 0 or step >= self.last_step
