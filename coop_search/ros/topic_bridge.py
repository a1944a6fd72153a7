"""A node of the graph, joined to ROS topics."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from rclpy.node import Node as RosNode
from rclpy.qos import QoSProfile
from rclpy.subscription import Subscription

from coop_search.core.messages import Message
from coop_search.engine.graph import Channel, Graph, Task
from coop_search.engine.runner import NodeRunner
from coop_search.ros.conversion import ros_type, to_ros
from coop_search.ros.namespace import team_topic
from coop_search.ros.qos import latched
from coop_search.ros.timebase import Timebase


class TopicBridge:
    """Publishes what a node's tasks send, and delivers what they read."""

    def __init__(self, ros_node: RosNode, graph: Graph, runner: NodeRunner, timebase: Timebase) -> None:
        self.ros_node, self.graph, self.runner, self.timebase = ros_node, graph, runner, timebase
        self._writers = Counter(channel for _, task in graph.tasks() for channel in task.writes)
        # Enough for every message of two turns of the slowest reader.
        self._depth = 2 * max(task.every for _, task in graph.tasks()) + 2
        self._publishers = {
            channel: ros_node.create_publisher(
                ros_type(channel.kind), self.topic_of(channel), latched(self._depth)
            )
            for task in runner.node.tasks
            for channel in task.writes
        }

    def topic_of(self, channel: Channel) -> str:
        return team_topic(self.ros_node, channel.topic)

    def subscribe(
        self, qos_of: Callable[[Channel, int], QoSProfile], hear: Callable[[Channel, Any], None]
    ) -> dict[Channel, Subscription]:
        return {
            channel: self.ros_node.create_subscription(
                ros_type(channel.kind),
                self.topic_of(channel),
                partial(hear, channel),
                qos_of(channel, self._depth * max(self._writers[channel], 1)),
            )
            for channel in self.runner.mailboxes
        }

    def deliver(self, channel: Channel, message: Message) -> None:
        for mailbox in self.runner.mailboxes.get(channel, ()):
            mailbox.append(message)

    def run(self, task: Task, now_s: float) -> Sequence[Message]:
        messages = self.runner.run(task, now_s)
        for message in messages:
            self._publishers[Channel.of(message)].publish(to_ros(message, self.timebase))
        return messages
