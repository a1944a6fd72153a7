"""Simulated time: the nodes take turns, so that the graph gives exactly the run that one process gives.

A turn says how many messages have been sent on each topic, and a node runs once it has heard them all.
Every topic is latched, so a node that starts late loses nothing: the first turn is the readiness handshake.
"""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from rclpy.node import Node as RosNode
from rosgraph_msgs.msg import Clock as ClockMessage

from coop_search.core.messages import Finished
from coop_search.engine.graph import Channel, Graph
from coop_search.msg import Turn, TurnDone
from coop_search.ros.conversion import from_ros
from coop_search.ros.namespace import team_topic
from coop_search.ros.pace import Pace
from coop_search.ros.qos import latched
from coop_search.ros.timebase import Timebase
from coop_search.ros.topic_bridge import TopicBridge

DONE_TOPIC = "_lockstep/done"


def _turn_topic(node: str) -> str:
    return f"_lockstep/{node}/turn"


def _counted_channels(graph: Graph) -> list[Channel]:
    return sorted(
        {channel for _, task in graph.tasks() for channel in task.writes}, key=lambda each: each.topic
    )


class LockstepPlayer:
    """One node's side of the lockstep."""

    def __init__(self, bridge: TopicBridge) -> None:
        self._bridge = bridge
        self._channels = _counted_channels(bridge.graph)
        self._heard: Counter[Channel] = Counter()
        self._turn: Turn | None = None
        ros_node = bridge.ros_node
        self._done = ros_node.create_publisher(TurnDone, team_topic(ros_node, DONE_TOPIC), latched())
        turns = team_topic(ros_node, _turn_topic(bridge.runner.node.name))
        ros_node.create_subscription(Turn, turns, self._play, latched())
        bridge.subscribe(lambda _, depth: latched(depth), self._hear)

    def _hear(self, channel: Channel, ros_message: Any) -> None:
        self._bridge.deliver(channel, from_ros(ros_message, channel, self._bridge.timebase))
        self._heard[channel] += 1
        if self._turn is not None:
            self._play(self._turn)

    def _play(self, turn: Turn) -> None:
        bridge, graph = self._bridge, self._bridge.graph
        tasks = [
            task
            for task in bridge.runner.node.tasks
            if task.stage == turn.stage and graph.is_due(task, turn.step)
        ]
        sent = dict(zip(self._channels, turn.sent, strict=True))
        if any(self._heard[channel] < sent.get(channel, 0) for task in tasks for channel in task.reads):
            self._turn = turn
            return
        self._turn = None
        for task in tasks:
            bridge.run(task, graph.time_s(turn.step))
        self._done.publish(
            TurnDone(node=bridge.runner.node.name, sent=[bridge.sent[each] for each in self._channels])
        )


class LockstepCoordinator:
    """Gives out the turns, publishes the clock, and keeps the pace. It lives in the recorder's node."""

    def __init__(self, ros_node: RosNode, graph: Graph, pace: Pace) -> None:
        self._graph, self._pace = graph, pace
        self._channels = _counted_channels(graph)
        self._sent = {node.name: [0] * len(self._channels) for node in graph.nodes}
        self._awaited: set[str] = set()
        self._clock = ros_node.create_publisher(ClockMessage, "clock", latched())
        self._turns = {
            name: ros_node.create_publisher(Turn, _turn_topic(name), latched()) for name in self._sent
        }
        ros_node.create_subscription(TurnDone, DONE_TOPIC, self._hear_done, latched(len(graph.nodes)))
        self._mission = self._conduct()

    def play(self) -> float:
        """Gives out the turns that are due. Returns the seconds until more may be."""
        return next(self._mission, math.inf)

    def _conduct(self) -> Iterator[float]:
        graph = self._graph
        tasks = sorted(graph.tasks(), key=lambda pair: pair[1].stage)
        for step in range(graph.last_step + 1):
            while wait_s := self._pace.wait_s():
                yield wait_s
            self._pace.start_step()
            self._clock.publish(ClockMessage(clock=Timebase().stamp(graph.time_s(step))))
            due = (pair for pair in tasks if graph.is_due(pair[1], step))
            for stage, players in groupby(due, key=lambda pair: pair[1].stage):
                turn = Turn(step=step, stage=int(stage), sent=self._totals())
                self._awaited = {node.name for node, _ in players}
                for name in sorted(self._awaited):
                    self._turns[name].publish(turn)
                while self._awaited:
                    yield math.inf
            if dict(zip(self._channels, self._totals(), strict=True)).get(Channel(Finished)):
                return

    def _totals(self) -> list[int]:
        return [sum(counts) for counts in zip(*self._sent.values(), strict=True)]

    def _hear_done(self, done: TurnDone) -> None:
        self._sent[done.node] = done.sent
        self._awaited.discard(done.node)
