"""How nodes on the wall clock agree when the mission began.

The recorder declares the start once every node is ready. Every heartbeat then repeats it, so a node that
restarts, the recorder included, learns it from any other.
"""

import time

from rclpy.node import Node as RosNode

from coop_search.core.messages import Odometry
from coop_search.engine.graph import RECORDER, SIMULATOR, Channel, Graph, Node
from coop_search.msg import Heartbeat
from coop_search.ros.namespace import team_topic
from coop_search.ros.qos import live
from coop_search.ros.timebase import Timebase

PERIOD_S = 0.2
LEAD_NS = 500_000_000  # lets every node hear of the start before it comes
PATIENCE_S = 10.0


class MissionStart:
    """Agrees with the other nodes on when the mission began."""

    def __init__(self, ros_node: RosNode, graph: Graph, node: Node, timebase: Timebase) -> None:
        self._ros_node, self._name, self._timebase = ros_node, node.name, timebase
        self._unready = {each.name for each in graph.nodes}
        self._ready = not node.aboard or SIMULATOR in self._unready  # a real vehicle first needs odometry
        topic = team_topic(ros_node, "heartbeats")
        self._publisher = ros_node.create_publisher(Heartbeat, topic, live(1))
        ros_node.create_subscription(Heartbeat, topic, self._hear, live(len(graph.nodes)))
        ros_node.create_timer(PERIOD_S, self._beat)

    @property
    def has_begun(self) -> bool:
        return self._timebase.start_ns != 0

    def note_arrival(self, channel: Channel) -> None:
        self._ready |= channel.kind is Odometry

    def _hear(self, heartbeat: Heartbeat) -> None:
        if not self.has_begun:
            self._timebase.start_ns = heartbeat.start_ns
        if heartbeat.ready:
            self._unready.discard(heartbeat.node)

    def _beat(self) -> None:
        if self._name == RECORDER and not self.has_begun:
            if self._unready:
                text = f"waiting for {', '.join(sorted(self._unready))} (a vehicle waits for its odometry)"
                self._ros_node.get_logger().info(text, throttle_duration_sec=PATIENCE_S, skip_first=True)
            else:
                self._timebase.start_ns = time.time_ns() + LEAD_NS
        self._publisher.publish(
            Heartbeat(node=self._name, ready=self._ready, start_ns=self._timebase.start_ns)
        )
