"""Real time: each node runs its tasks by its own clock, on whatever has arrived, and waits for nobody."""

import time
from collections.abc import Iterator
from itertools import count
from typing import Any

from rclpy.qos import QoSProfile

from coop_search.core.duty import GRACE_S
from coop_search.engine.graph import Channel, Task
from coop_search.ros.conversion import from_ros
from coop_search.ros.heartbeat import MissionStart
from coop_search.ros.qos import latched, live
from coop_search.ros.topic_bridge import TopicBridge

STAGE_SHARE = 0.08  # of a step: the time that one stage's messages get to reach the next
IDLE_S = 0.05
SENSOR_DEPTH = 100
WARNING_PERIOD_S = 5.0


class WallClockPlayer:
    """Runs a node's tasks when they are due, and drops unsound messages."""

    def __init__(self, bridge: TopicBridge, start: MissionStart) -> None:
        self._warned_s: dict[str, float] = {}
        self._bridge, self._start = bridge, start
        self._schedule: Iterator[tuple[float, Task]] | None = None
        self._next: tuple[float, Task] | None = None
        self._writes = {channel for task in bridge.runner.node.tasks for channel in task.writes}
        self._early: dict[Channel, Any] = {}  # the latest on each reliable topic, from before the start
        bridge.subscribe(self._qos, self._hear)

    @property
    def now_s(self) -> float:
        return self._bridge.timebase.time_s(time.time_ns())

    def play(self) -> float:
        """Run the task that is due, if one is. Returns the seconds until the next."""
        if not self._start.has_begun:
            return IDLE_S
        if self._schedule is None or self._next is None:
            self._schedule = self._turns()
            self._next = next(self._schedule)
            while self._early:
                self._hear(*self._early.popitem())
        due_s, task = self._next
        if self.now_s >= due_s:
            for message in self._bridge.run(task, self.now_s):
                self._bridge.deliver(Channel.of(message), message)  # a node's own words cannot be lost
            self._next = next(self._schedule)
        return max(self._next[0] - self.now_s, 0.0) / self._bridge.timebase.speed

    def _turns(self) -> Iterator[tuple[float, Task]]:
        """Each task with its due time. Steps that went by during a stall or before a restart are skipped."""
        graph = self._bridge.graph
        tasks = sorted(self._bridge.runner.node.tasks, key=lambda task: task.stage)
        for step in count(max(int(self.now_s / graph.step_s), 0)):
            for task in tasks:
                if graph.is_due(task, step) and self.now_s < graph.time_s(step + task.every):
                    yield graph.time_s(step) + task.stage * STAGE_SHARE * graph.step_s, task

    def _qos(self, channel: Channel, depth: int) -> QoSProfile:
        if channel.kind.reliable:
            return latched()
        return live(SENSOR_DEPTH if channel.kind.onboard else depth)

    def _hear(self, channel: Channel, ros_message: Any) -> None:
        self._start.note_arrival(channel)
        if not self._start.has_begun:
            if channel.kind.reliable:
                self._early[channel] = ros_message
            return
        try:
            message = from_ros(ros_message, channel, self._bridge.timebase)
        except ValueError:
            self._drop(channel, "an array of the wrong length")
            return
        if not message.is_sound():
            self._drop(channel, "a value that is not finite or is out of range")
        elif message.header.stamp_s > self.now_s + GRACE_S:
            self._drop(channel, "a stamp in the future; synchronise the clocks")
        elif channel not in self._writes or message.header.source != self._bridge.runner.node.name:
            self._bridge.deliver(channel, message)

    def _drop(self, channel: Channel, reason: str) -> None:
        text = f"dropped a message on {self._bridge.topic_of(channel)} with {reason}"
        if time.monotonic() > self._warned_s.get(text, 0.0) + WARNING_PERIOD_S:
            self._warned_s[text] = time.monotonic()
            self._bridge.ros_node.get_logger().warning(text)
