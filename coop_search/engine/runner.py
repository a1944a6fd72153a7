"""A component with its mail: the part of running a node that both hosts share."""

from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter

from coop_search.core.messages import Inbox, Message
from coop_search.engine.graph import Channel, Node, Task

by_header = attrgetter("header")


class NodeRunner:
    """Builds a node's component, collects each task's messages, and runs the tasks."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self.component = node.build()
        self._mail: dict[str, list[Message]] = {task.method: [] for task in node.tasks}
        self._receivers = {task.method: task.receiver() for task in node.tasks if task.receiver}
        # A host delivers a message by adding it to each mailbox of its channel.
        self.mailboxes: dict[Channel, list[list[Message]]] = defaultdict(list)
        for task in node.tasks:
            for channel in task.reads:
                self.mailboxes[channel].append(self._mail[task.method])

    def run(self, task: Task, now_s: float) -> Sequence[Message]:
        """Hand the task its mail, in an order that does not depend on arrival, and return what it sends."""
        mail = self._mail[task.method]
        arrived = self._receivers[task.method].receive(now_s, mail) if task.receiver else mail
        by_kind: dict[type[Message], list[Message]] = defaultdict(list)
        for message in sorted(arrived, key=by_header):
            by_kind[type(message)].append(message)
        mail.clear()
        return getattr(self.component, task.method)(now_s, Inbox(by_kind))
