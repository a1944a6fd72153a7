"""A component with its mail: the part of running a node that both hosts share."""

from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter

from coop_search.core.messages import Inbox, Message
from coop_search.engine.graph import Channel, Node, Task


class Station:
    def __init__(self, node: Node) -> None:
        self.node = node
        self.component = node.build()
        self.mail: dict[Channel, list[Message]] = {channel: [] for task in node.tasks for channel in task.reads}

    def run(self, task: Task, now_s: float) -> Sequence[Message]:
        """Hand the task its mail, in an order that does not depend on arrival, and return what it sends."""
        messages: dict[type[Message], list[Message]] = defaultdict(list)
        for channel in task.reads:
            messages[channel.kind] += self.mail[channel]
            self.mail[channel].clear()
        for batch in messages.values():
            batch.sort(key=attrgetter("header"))
        return getattr(self.component, task.method)(now_s, Inbox(messages))
