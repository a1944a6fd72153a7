"""What was heard of a driver, judged against the contract."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from coop_search.core.duty import GRACE_S
from coop_search.core.messages import Message, Odometry
from coop_search.drivers.contract import ContractTopic
from coop_search.formats.ros_encoding import MAP_FRAME, body_frame
from coop_search.models.messages import Measurement, Scan

SLOW_FACTOR = 1.25
MAX_LEAD_S = 0.1
MAX_AGE_S = GRACE_S / 2  # the rest of the grace is for the way to other nodes


class Arrival(NamedTuple):
    """One message, and when and in which frames it came."""

    arrival_s: float  # Unix time, as is the message's stamp
    message: Message
    frame: str = ""
    child_frame: str = ""


class TopicPeer(NamedTuple):
    """A publisher of one of the driver's topics, or a subscriber to its commands."""

    node: str
    type_name: str
    qos_problem: str = ""


@dataclass
class TopicLog:
    """All that was heard on one of a vehicle's topics."""

    topic: ContractTopic
    vehicle: str
    peers: list[TopicPeer] = field(default_factory=list)
    samples: list[Arrival] = field(default_factory=list)
    malformed: int = 0  # messages that could not be read
    ended_s: float = 0.0
    namespace: str = ""  # the team's

    @property
    def name(self) -> str:
        return self.namespace + self.topic.name(self.vehicle)


class Finding(NamedTuple):
    """A fault of a driver, or a check that could not be made."""

    name: str
    advice: str
    is_fault: bool = True


def audit_topic(log: TopicLog, step_s: float) -> Iterator[Finding]:
    topic, peers = log.topic, log.peers
    if not peers and not log.samples:
        if not topic.is_optional:
            missing = "subscribes to" if topic.is_command else "publishes"
            yield Finding("missing topic", f"no node {missing} it; check the namespace and ROS_DOMAIN_ID")
        return
    faults = list(_audit_peers(log))
    if log.malformed:
        faults.append(Finding("bad values", f"{log.malformed} messages hold an array of the wrong length"))
    yield from faults
    if topic.is_command:
        return
    if not log.samples:
        if not faults and not topic.is_optional:
            yield Finding("silent topic", f"{peers[0].node} advertises it, but sent nothing; see its log")
        return
    yield from _audit_values(log)
    if not topic.is_optional:
        yield from _audit_rate(log, step_s)
        yield from _audit_stamps(log.samples)


def _audit_peers(log: TopicLog) -> Iterator[Finding]:
    for peer in log.peers:
        if peer.type_name != log.topic.type_name:
            yield Finding("wrong type", f"{peer.node} uses {peer.type_name}; use {log.topic.type_name}")
        elif peer.qos_problem:
            yield Finding("QoS mismatch", f"{peer.node} {peer.qos_problem}")
    if len(log.peers) > 1 and not log.topic.is_command:
        nodes = " and ".join(sorted(peer.node for peer in log.peers))
        yield Finding("several publishers", f"{nodes} publish it; keep one")


def _audit_values(log: TopicLog) -> Iterator[Finding]:
    samples, body = log.samples, body_frame(log.vehicle)
    if log.topic.kind is Odometry:
        if frames := {sample.frame for sample in samples} - {MAP_FRAME}:
            yield Finding(
                "wrong frame", f"frame_id is {min(frames)!r}; give poses in the team's one frame, {MAP_FRAME}"
            )
        if frames := {sample.child_frame for sample in samples} - {body}:
            yield Finding("wrong frame", f"child_frame_id is {min(frames)!r}; use {body}")
    if bad := sum(not _is_usable(sample.message) for sample in samples):
        yield Finding("bad values", f"{bad} of {len(samples)} messages are not finite, or out of range")


def _is_usable(message: Message) -> bool:
    if isinstance(message, Scan):
        return message.is_sound() and Message.is_sound(message) and bool((message.range_m >= 0).all())
    return message.is_sound() and not (isinstance(message, Measurement) and not message.is_usable())


def _audit_rate(log: TopicLog, step_s: float) -> Iterator[Finding]:
    arrivals_s = [sample.arrival_s for sample in log.samples]
    period_s = (arrivals_s[-1] - arrivals_s[0]) / (len(arrivals_s) - 1) if arrivals_s[1:] else 0.0
    longest_s = max(later - earlier for earlier, later in pairwise([*arrivals_s, log.ended_s]))
    if period_s > SLOW_FACTOR * step_s:
        yield Finding("slow rate", f"a message every {period_s:.2g} s; send one at least every {step_s:g} s")
    elif longest_s > step_s + GRACE_S:
        yield Finding("slow rate", f"no message for {longest_s:.2g} s; send one at least every {step_s:g} s")


def _audit_stamps(samples: list[Arrival]) -> Iterator[Finding]:
    stamps_s = [sample.message.header.stamp_s for sample in samples]
    stuck = sum(later <= earlier for earlier, later in pairwise(stamps_s))
    age_s = median(sample.arrival_s - stamp_s for sample, stamp_s in zip(samples, stamps_s, strict=True))
    if stuck > math.ceil(len(samples) / 20):
        yield Finding(
            "stale stamps",
            f"{stuck} of {len(samples)} do not advance; stamp each message when it is measured",
        )
    elif age_s < -MAX_LEAD_S:
        yield Finding("skewed clock", f"stamps are {-age_s:.3g} s in the future; synchronise the clocks")
    elif age_s > MAX_AGE_S:
        yield Finding(
            "stale stamps or skewed clock",
            f"stamps are {age_s:.3g} s old; use Unix time, synchronise the clocks, and send sooner",
        )
