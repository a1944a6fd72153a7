"""The operator's place in a mission's graph."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from coop_search.core.orders import OrderBook, OrdersHeard, VehicleStatus
from coop_search.engine.graph import RECORDER, Channel, Graph, Task
from coop_search.jobs.operator.rules import OrderRules

# A vehicle's first task reads ORDERS and writes REPORTS, and its last reads HEARD.
ORDERS, HEARD = Channel(OrderBook), Channel(OrdersHeard)
REPORTS = Channel(VehicleStatus), HEARD


def with_operator(graph: Graph, rules_of: Callable[[Any], OrderRules]) -> Graph:
    """The same graph, with a task for the operator in the recorder's node, if any node takes orders."""
    node = graph.node(RECORDER)

    def build() -> object:
        recorder: Any = node.build()
        recorder.desk.rules = rules_of(recorder)
        return recorder

    tasks = node.tasks
    if any(ORDERS in task.reads for _, task in graph.tasks()):
        tasks = (Task("operate", tasks[0].stage, REPORTS, (ORDERS,)), *tasks)
    return replace(graph, nodes=(*graph.without(RECORDER).nodes, replace(node, build=build, tasks=tasks)))
