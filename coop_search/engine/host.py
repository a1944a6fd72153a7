"""The discrete-event host: a whole graph in one process."""

import sys
from collections import defaultdict
from collections.abc import Generator, Iterator
from functools import lru_cache
from typing import Any

import simpy
from threadpoolctl import ThreadpoolController

from coop_search.core.messages import Finished, Message
from coop_search.engine.graph import Channel, Graph, Task
from coop_search.engine.runner import NodeRunner


@lru_cache(maxsize=1)
def _thread_pools(modules_loaded: int) -> ThreadpoolController:
    """Finding them takes as long as a short run, so it is done again only after an import."""
    return ThreadpoolController()


def _one_thread() -> Any:
    """One thread is faster on these small matrices, and gives the same sums on any number of cores."""
    return _thread_pools(len(sys.modules)).limit(limits=1)


class Host:
    """The event clock counts stages, so that each step's tasks run in order."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        with _one_thread():
            self.runners = {node.name: NodeRunner(node) for node in graph.nodes}
        self._readers: dict[tuple[type[Message], str], list[list[Message]]] = defaultdict(list)
        for runner in self.runners.values():
            for channel, mailboxes in runner.mailboxes.items():
                self._readers[channel] += mailboxes
        self._stages = 1 + max(task.stage for _, task in graph.tasks())
        self.finished = False  # the team has decided to stop
        self._events = simpy.Environment()
        for node, task in graph.tasks():
            self._events.process(self._repeat(self.runners[node.name], task))

    def tap(self, channel: Channel, mailbox: list[Message]) -> None:
        """Add to the mailbox every message that is sent on the channel."""
        self._readers[channel].append(mailbox)

    def steps(self) -> Iterator[int]:
        """Run the mission, yielding the number of each step once it is done."""
        with _one_thread():
            for step in range(self.graph.last_step + 1):
                self.run_step(step)
                yield step
                if self.finished:
                    return

    def run_step(self, step: int) -> None:
        """Unlike `steps`, it leaves the libraries' threads alone, for a program that trains meanwhile."""
        self._events.run(until=(step + 1) * self._stages)

    def _repeat(self, runner: NodeRunner, task: Task) -> Generator[simpy.Event, None, None]:
        for step in range(self.graph.last_step + 1):
            if self.graph.is_due(task, step):
                yield self._events.timeout(step * self._stages + task.stage - self._events.now)
                for message in runner.run(task, self.graph.time_s(step)):
                    self.finished |= isinstance(message, Finished)
                    # Channel.of, without the cost of making one
                    for mail in self._readers[
                        type(message), message.header.source if message.onboard else ""
                    ]:
                        mail.append(message)
