"""Putting the simulated radio between a graph's searching nodes."""

from dataclasses import replace
from functools import partial

from coop_search.core.errors import SettingError
from coop_search.core.messages import Odometry
from coop_search.core.orders import OPERATOR, OrderBook
from coop_search.core.scenario import LinkSettings
from coop_search.engine.graph import RECORDER, SIMULATOR, Channel, Graph, Node, Task
from coop_search.engine.radio import Radio


def with_radio(graph: Graph, link: LinkSettings, seed: int) -> Graph:
    """The simulator and the recorder stand outside it, and so does what passes aboard a vehicle.

    The operator's task shares the recorder's node, but is on the radio like any other on the ground.
    """
    linked = [node.name for node in graph.nodes if node.name not in (SIMULATOR, RECORDER)] + [OPERATOR]
    for index, outage in enumerate(link.outages):
        if strangers := sorted(set(outage.nodes) - set(linked)):
            raise SettingError(
                f"link.outages.{index}.nodes", f"{strangers[0]} is not a node; use {', '.join(linked)}"
            )
        if outage.end_s <= outage.start_s:
            raise SettingError(f"link.outages.{index}.end_s", "is not after start_s; make it later")
    if not (link.loss or link.delay_s or link.range_m or link.outages):
        return graph
    positions = [Channel(Odometry, node.name) for node in graph.nodes if node.aboard and link.range_m]

    def behind_radio(node: Node, task: Task) -> Task:
        name = OPERATOR if Channel(OrderBook) in task.writes else node.name
        if name not in linked or all(channel.kind.onboard for channel in task.reads):
            return task
        reads = tuple(dict.fromkeys([*task.reads, *positions]))
        return replace(task, reads=reads, receiver=partial(Radio, link, seed, name))

    nodes = (
        replace(node, tasks=tuple(behind_radio(node, task) for task in node.tasks)) for node in graph.nodes
    )
    return replace(graph, nodes=tuple(nodes))
