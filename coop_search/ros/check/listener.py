"""Hears what a driver offers. It publishes on none of the contract's topics, so it moves nothing."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import rclpy
from rclpy.duration import Infinite
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node as RosNode
from rclpy.qos import DurabilityPolicy, LivelinessPolicy, QoSCompatibility, QoSProfile, qos_check_compatible

from coop_search.drivers.audit import Arrival, TopicLog, TopicPeer
from coop_search.engine.graph import Channel
from coop_search.ros.conversion import from_ros, ros_type
from coop_search.ros.qos import latched, live
from coop_search.ros.startup import start_node
from coop_search.ros.timebase import Timebase

DEPTH = 100
POLL_S = 0.1
DISCOVERY_S = 5.0  # the longest wait for topics to appear, before the listening proper


def listen(logs: Sequence[TopicLog], duration_s: float) -> None:
    """Fills in the hearings."""
    node, executor = start_node("check_driver", [], enable_rosout=False), SingleThreadedExecutor()
    executor.add_node(node)

    def spin(seconds: float, is_done: Callable[[], bool] = lambda: False) -> None:
        end_s = time.monotonic() + seconds
        while time.monotonic() < end_s and not is_done():
            executor.spin_once(POLL_S)

    try:
        sensors = [log for log in logs if not log.topic.is_command]
        for log in sensors:
            node.create_subscription(ros_type(log.topic.kind), log.name, partial(_hear, log), live(DEPTH))
        spin(DISCOVERY_S, lambda: all(each.samples or each.topic.is_optional for each in sensors))
        spin(duration_s)
        ended_s = time.time()
        for log in logs:
            log.peers, log.ended_s = _peers(node, log), ended_s
    finally:
        node.destroy_node()
        rclpy.shutdown()


def _hear(log: TopicLog, ros_message: Any) -> None:
    try:
        message = from_ros(ros_message, Channel(log.topic.kind, log.vehicle), Timebase())
    except ValueError:
        log.malformed += 1
        return
    frames = getattr(ros_message.header, "frame_id", ""), getattr(ros_message, "child_frame_id", "")
    log.samples.append(Arrival(time.time(), message, *frames))


def _peers(node: RosNode, log: TopicLog) -> list[TopicPeer]:
    is_command = log.topic.is_command
    find = node.get_subscriptions_info_by_topic if is_command else node.get_publishers_info_by_topic
    return [
        TopicPeer(
            f"{each.node_namespace.rstrip('/')}/{each.node_name}",
            each.topic_type,
            _command_problem(each.qos_profile) if is_command else _mismatch(each.qos_profile, live(DEPTH)),
        )
        for each in find(log.name)
    ]


def _command_problem(wanted: QoSProfile) -> str:
    if wanted.durability == DurabilityPolicy.TRANSIENT_LOCAL:
        return "is transient local, so it would be sent old commands; subscribe as volatile"
    offered = latched()  # the graph tells of an unset duration as an infinite one
    offered.deadline = offered.liveliness_lease_duration = Infinite
    offered.liveliness = LivelinessPolicy.AUTOMATIC
    return _mismatch(offered, wanted)


def _mismatch(offered: QoSProfile, wanted: QoSProfile) -> str:
    verdict, reason = qos_check_compatible(offered, wanted)
    if verdict != QoSCompatibility.ERROR:
        return ""
    causes = [part.removeprefix("ERROR: ") for part in reason.split(";") if part.startswith("ERROR")]
    return f"cannot connect ({'; '.join(causes)}); leave deadline and liveliness at their defaults"
