"""A team's namespace, which holds all its nodes, topics and services. Uses the standard library alone."""

import re
from typing import TYPE_CHECKING

from coop_search.core.errors import InputError

if TYPE_CHECKING:
    from rclpy.node import Node as RosNode

NAMESPACE = re.compile(r"(/[A-Za-z_]\w*)*", re.ASCII)
MAX_LENGTH = 80
GLOBAL_TOPICS = ("/clock", "/tf", "/tf_static")  # ROS's libraries name these from the root


def parse_namespace(text: str) -> str:
    """As a prefix of names: `/red`, or empty for the root."""
    namespace = f"/{text.strip('/')}".rstrip("/")
    if not NAMESPACE.fullmatch(namespace) or len(namespace) > MAX_LENGTH:
        raise InputError(
            f"namespace cannot be {text!r}; use up to {MAX_LENGTH} letters, digits and _, "
            "starting with a letter, such as team_a"
        )
    return namespace


def remappings_into(namespace: str) -> dict[str, str]:
    """They give each team its own clock and TF tree."""
    return {topic: namespace + topic for topic in GLOBAL_TOPICS if namespace}


def team_namespace(ros_node: "RosNode") -> str:
    """A vehicle's nodes are one level below it, so they cannot use relative names for the team's topics."""
    return parse_namespace(ros_node.get_parameter("namespace").value)


def team_topic(ros_node: "RosNode", name: str) -> str:
    return f"{team_namespace(ros_node)}/{name}"
