"""A node's ROS parameters: how it was launched, and every setting of its scenario."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Any

from pydantic import BaseModel
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node as RosNode

from coop_search.core.errors import InputError


@dataclass(frozen=True)
class LaunchParameters:
    """What the launcher tells each node."""

    scenario: str = field(metadata={"help": "Path of the resolved scenario file"})
    component: str = field(
        metadata={"help": "This node's name in the scenario's graph; for a driver, its vehicle's name"}
    )
    backend: str = field(
        metadata={"help": "What the search nodes are connected to: the simulator, or a kind of driver"}
    )
    speed: str = field(metadata={"help": "A multiple of real time, or max"})
    out: str = field(metadata={"help": "Folder that the recorder writes to"})
    namespace: str = field(metadata={"help": "The namespace of the whole team"})
    record: bool = field(default=False, metadata={"help": "Whether the recorder also writes a rosbag2 MCAP"})
    allow_code: bool = field(
        default=False, metadata={"help": "Whether the scenario may name a FILE.py to run"}
    )

    @classmethod
    def declare(cls, ros_node: RosNode) -> "LaunchParameters":
        values = {
            each.name: _declare(
                ros_node, each.name, False if each.type is bool else "", each.metadata["help"]
            )
            for each in fields(cls)
        }
        if missing := [name for name, value in values.items() if value == ""]:
            raise InputError(
                f"the parameter {missing[0]} is not set; start nodes with coop-search launch --nodes"
            )
        values["speed"] = str(values["speed"])  # ROS reads speed:=10 as a number
        return cls(**values)


def declare_companions(ros_node: RosNode) -> list[str]:
    names: str = _declare(ros_node, "companions", "", "Other vehicles whose nodes run in this node's process")
    return names.split()


def declare_settings(ros_node: RosNode, scenario: BaseModel) -> None:
    """They are read-only, since all nodes must agree on them."""
    for key, value, description in _flattened(scenario, ""):
        shown = value if isinstance(value, bool | int | float | str) else json.dumps(value)
        if _declare(ros_node, key, shown, description) != shown:
            raise InputError(
                f"the parameter {key} cannot differ from the scenario's; change it in the scenario"
            )


def _declare(ros_node: RosNode, name: str, default: Any, description: str) -> Any:
    """Without dynamic typing, ROS would refuse 650 for 650.0."""
    descriptor = ParameterDescriptor(description=description, read_only=True, dynamic_typing=True)
    return ros_node.declare_parameter(name, default, descriptor).value


def _flattened(section: BaseModel, prefix: str) -> Iterator[tuple[str, Any, str]]:
    plain = section.model_dump(mode="json")
    for name, info in type(section).model_fields.items():
        if isinstance(value := getattr(section, name), BaseModel):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, plain[name], info.description or ""
