"""The graph of a run in which the UAVs fly uploaded missions."""

from dataclasses import replace

from coop_search.engine.graph import Channel, Graph
from coop_search.flying.briefing import FlightBriefing

PLANNER = "planner"


def unsteered(graph: Graph, briefing: FlightBriefing) -> Graph:
    """Nobody would heed plans or commands. But UAVs that plan aboard also map as they steer."""
    if all(node.name != PLANNER for node in graph.nodes):
        return graph
    commands = {Channel(uav.motion.command_type, name) for name, uav in briefing.team.items()}
    nodes = (
        replace(node, tasks=tuple(task for task in node.tasks if commands.isdisjoint(task.writes)))
        for node in graph.without(PLANNER).nodes
    )
    return replace(graph, nodes=tuple(nodes))
