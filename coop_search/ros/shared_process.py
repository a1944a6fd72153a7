"""Several vehicles' nodes in one process, which spares a large simulated team most of its datagrams."""

import math

from rclpy.node import Node as RosNode

from coop_search.core.errors import CoopSearchError
from coop_search.ros.component_node import ComponentNode
from coop_search.ros.namespace import team_namespace
from coop_search.ros.parameters import declare_companions
from coop_search.ros.polling import PollingNode
from coop_search.ros.process import Program


def host_components(ros_node: RosNode) -> Program:
    own, names = ComponentNode(ros_node), declare_companions(ros_node)
    return SharedProcess(own, [_start_companion(ros_node, name) for name in names]) if names else own


def _start_companion(host: RosNode, vehicle: str) -> RosNode:
    """It takes the process's other remappings and parameters as they are."""
    rules = ["-r", f"__ns:={team_namespace(host)}/{vehicle}", "-p", f"component:='{vehicle}'"]
    companion = PollingNode(host.get_name(), cli_args=["--ros-args", *rules])
    host.executor.add_node(companion)
    return companion


class SharedProcess:
    """Plays a vehicle's node and its companions' in turn. They still talk only through their topics."""

    has_work_to_keep = False

    def __init__(self, own: ComponentNode, companions: list[RosNode]) -> None:
        self._own = own
        self._companions = {ros_node: ComponentNode(ros_node) for ros_node in companions}

    def play(self) -> float:
        waits_s = [self._own.play()]
        for ros_node, component in self._companions.items():
            try:
                waits_s.append(component.play())
            except CoopSearchError as error:
                raise CoopSearchError(f"its companion {ros_node.get_namespace()} failed: {error}") from error
        return min((wait_s for wait_s in waits_s if wait_s is not None), default=math.inf)

    def close(self) -> None:
        for ros_node in self._companions:
            ros_node.destroy_node()
