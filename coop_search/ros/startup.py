"""Starts a process's ROS node, which stays on loopback unless the user has allowed the network."""

import os
from ipaddress import ip_address
from typing import TYPE_CHECKING, Any

import psutil

from coop_search.core.errors import CoopSearchError
from coop_search.ros.network import NETWORK_ALLOWED, OPEN_NETWORK_ADVICE, loopback_environment

if TYPE_CHECKING:
    from rclpy.node import Node as RosNode


def start_node(name: str, arguments: list[str] | None = None, **options: Any) -> "RosNode":
    """`arguments` are ROS's, by default from the command line. `options` are those of `rclpy.node.Node`."""
    is_confined = os.environ.get(NETWORK_ALLOWED) != "1"
    if is_confined:
        os.environ.update(loopback_environment())

    import rclpy  # only now, since it reads the environment as it loads
    from rclpy.signals import SignalHandlerOptions

    from coop_search.ros.polling import PollingNode

    rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
    ros_node = PollingNode(name, **options)
    # Fast DDS carries on without a profile that it rejects, so only the sockets tell the truth.
    if is_confined and (exposed := _exposed_addresses()):
        ros_node.destroy_node()
        rclpy.shutdown()
        raise CoopSearchError(
            f"the middleware ignored our loopback profile and opened {min(exposed)}; "
            f"use the Fast DDS of Jazzy or Kilted {OPEN_NETWORK_ADVICE}"
        )
    return ros_node


def _exposed_addresses() -> list[str]:
    addresses = [each.laddr for each in psutil.Process().net_connections() if each.laddr]
    return [f"{ip}:{port}" for ip, port in addresses if not ip_address(ip).is_loopback]
