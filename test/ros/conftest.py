from contextlib import ExitStack

import pytest
from launches import DOMAIN

from coop_search.ros.network import loopback_environment


@pytest.fixture
def create_node(monkeypatch):
    """Makes a ROS node in this process, on loopback and in a context of its own, until the test ends."""
    rclpy = pytest.importorskip("rclpy")
    for name, value in loopback_environment().items():
        monkeypatch.setenv(name, value)
    with ExitStack() as stack:

        def create(name, *arguments, namespace=None):
            context = rclpy.Context()
            context.init(args=list(arguments), domain_id=int(DOMAIN), initialize_logging=False)
            stack.callback(context.shutdown)
            node = rclpy.create_node(name, namespace=namespace, context=context)
            stack.callback(node.destroy_node)
            return node

        yield create
