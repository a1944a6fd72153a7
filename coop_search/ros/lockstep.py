"""Simulated time: the nodes take turns, so that the graph gives exactly the run that one process gives.

A turn says how many messages have been sent on each topic, and a node runs once it has heard them all.
Every topic is latched, so a node that starts late loses nothing: the first turn is the readiness handshake.
"""

import math
import os
from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any

import numpy as np
import psutil
from rclpy.node import Node as RosNode
from rclpy.time import Time
from rosgraph_msgs.msg import Clock as ClockMessage

from coop_search.core.messages import Finished
from coop_search.engine.graph import Channel, Graph, Task
from coop_search.msg import Turn, TurnDone
from coop_search.ros.conversion import from_ros
from coop_search.ros.namespace import team_topic
from coop_search.ros.pace import Pace
from coop_search.ros.polling import unread_messages
from coop_search.ros.qos import latched
from coop_search.ros.timebase import Timebase
from coop_search.ros.topic_bridge import TopicBridge

DONE_TOPIC = "_lockstep/done"
RETRY_S = 0.002  # when a turn has overtaken a message


def _turn_topic(stage: int) -> str:
    return f"_lockstep/stage_{stage:d}/turn"


def _counted_channels(graph: Graph) -> list[Channel]:
    return sorted(
        {channel for _, task in graph.tasks() for channel in task.writes}, key=lambda each: each.topic
    )


def _stop_preempting() -> None:
    """By default each message that a node sends hands its core to the receiver, in the middle of a turn."""
    if os.sched_getscheduler(0) == os.SCHED_OTHER:
        for thread in psutil.Process().threads():
            with suppress(OSError):  # it only saves time
                os.sched_setscheduler(thread.id, os.SCHED_BATCH, os.sched_param(0))


class LockstepPlayer:
    """One node's side of the lockstep. It sleeps until its turn, and only then reads its messages."""

    def __init__(self, bridge: TopicBridge) -> None:
        self._bridge, ros_node = bridge, bridge.ros_node
        self._places = {channel: place for place, channel in enumerate(_counted_channels(bridge.graph))}
        self._heard = [0] * len(self._places)
        self._turn: Turn | None = None
        self._due: list[Task] = []
        self._report = TurnDone(node=bridge.runner.node.name, sent=[0] * len(self._places))
        self._done = ros_node.create_publisher(TurnDone, team_topic(ros_node, DONE_TOPIC), latched())
        for stage in {task.stage for task in bridge.runner.node.tasks}:
            turns = team_topic(ros_node, _turn_topic(stage))
            ros_node.create_subscription(Turn, turns, self._hear_turn, latched())
        self._subscriptions = bridge.subscribe(lambda _, depth: latched(depth), self._hear)
        for channel in self._subscriptions.keys() & self._places:
            ros_node.stop_waking_for(self._subscriptions[channel])
        for each in list(ros_node.subscriptions):
            if each.msg_type is ClockMessage:  # each turn tells the time
                ros_node.destroy_subscription(each)
        _stop_preempting()

    def play(self) -> float:
        """Takes its turn once the messages for it have come. Returns the seconds until it tries again."""
        bridge, turn = self._bridge, self._turn
        if turn is None:
            return math.inf
        if not all(self._read(channel, turn.sent) for task in self._due for channel in task.reads):
            return RETRY_S
        self._turn, now_s = None, bridge.graph.time_s(turn.step)
        bridge.ros_node.get_clock().set_ros_time_override(
            Time(nanoseconds=bridge.timebase.ros_time_ns(now_s))
        )
        for task in self._due:
            for message in bridge.run(task, now_s):
                self._report.sent[self._places[Channel.of(message)]] += 1
        self._done.publish(self._report)
        return math.inf

    def _hear_turn(self, turn: Turn) -> None:
        graph, tasks = self._bridge.graph, self._bridge.runner.node.tasks
        if due := [task for task in tasks if task.stage == turn.stage and graph.is_due(task, turn.step)]:
            self._turn, self._due = turn, due

    def _read(self, channel: Channel, sent: Sequence[int]) -> bool:
        """Delivers the channel's messages. Returns whether all that were sent have come."""
        place = self._places.get(channel)
        if place is None or self._heard[place] >= sent[place]:
            return True
        for ros_message in unread_messages(self._subscriptions[channel]):
            self._hear(channel, ros_message)
            self._heard[place] += 1
        return self._heard[place] >= sent[place]

    def _hear(self, channel: Channel, ros_message: Any) -> None:
        self._bridge.deliver(channel, from_ros(ros_message, channel, self._bridge.timebase))


class LockstepCoordinator:
    """Gives out the turns, publishes the clock, and keeps the pace. It lives in the recorder's node."""

    def __init__(self, ros_node: RosNode, graph: Graph, pace: Pace) -> None:
        self._graph, self._pace = graph, pace
        self._channels = _counted_channels(graph)
        self._rows = {node.name: row for row, node in enumerate(graph.nodes)}
        self._sent = np.zeros((len(graph.nodes), len(self._channels)), np.uint64)
        self._awaited: set[str] = set()
        self._clock = ros_node.create_publisher(ClockMessage, "clock", latched())
        self._turns = {
            stage: ros_node.create_publisher(Turn, _turn_topic(stage), latched())
            for stage in {task.stage for _, task in graph.tasks()}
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
                self._awaited = {node.name for node, _ in players}
                self._turns[stage].publish(Turn(step=step, stage=int(stage), sent=self._totals()))
                while self._awaited:
                    yield math.inf
            if dict(zip(self._channels, self._totals(), strict=True)).get(Channel(Finished)):
                return

    def _totals(self) -> Sequence[int]:
        return array("Q", self._sent.sum(axis=0).tobytes())

    def _hear_done(self, done: TurnDone) -> None:
        self._sent[self._rows[done.node]] = done.sent
        self._awaited.discard(done.node)
