"""The start and the end of a mission that is watched in its launch's RViz."""

import time

from rclpy.node import Node as RosNode

from coop_search.ros.launch_state import LaunchState
from coop_search.ros.namespace import team_topic

PATIENCE_S = 30.0
WINDOW_S = 1.0  # RViz subscribes a moment before its window opens


class RvizWait:
    """Tells the recorder when to wait for RViz. Make it after the publishers of the picture."""

    def __init__(self, ros_node: RosNode) -> None:
        self._state = LaunchState.of_this_process()
        views = team_topic(ros_node, "view/")
        self._publishers = [each for each in ros_node.publishers if each.topic_name.startswith(views)]
        self._start_s = time.monotonic() + PATIENCE_S

    def delays_start(self) -> bool:
        """Until something subscribes to the picture, RViz ends, or `PATIENCE_S` have passed."""
        now_s = time.monotonic()
        if now_s >= self._start_s:
            return False
        if not (self._state and self._state.has_rviz()):
            self._start_s = now_s
        elif any(each.get_subscription_count() for each in self._publishers):
            self._start_s = min(self._start_s, now_s + WINDOW_S)
        return True

    def delays_exit(self) -> bool:
        """While RViz is open. The other nodes stop at once, so that no driver holds a vehicle any longer."""
        if not (self._state and self._state.has_rviz()):
            return False
        if not self._state.is_over():
            self._state.end_mission()
            print(
                "The mission is over. RViz shows the result until you close it or press Ctrl-C.", flush=True
            )
        return True
