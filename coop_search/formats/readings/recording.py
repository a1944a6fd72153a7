"""Readings from a rosbag2, each placed by its robot's poses."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
from rosbags.highlevel import AnyReader

from coop_search.core.arrays import Floats
from coop_search.core.errors import InputError
from coop_search.formats.bag_reader import open_bag
from coop_search.formats.readings.roles import rate_period_s
from coop_search.formats.readings.survey import Survey, check_count, left_out
from coop_search.formats.ros_encoding import field_hints, type_name
from coop_search.models.messages import Counts, Measurement
from coop_search.models.site.earth import METRES_PER_DEGREE

FIX = "sensor_msgs/msg/NavSatFix"
PLACES: dict[str, Callable[[Any], tuple[float, float]]] = {
    "nav_msgs/msg/Odometry": lambda ros: (ros.pose.pose.position.x, ros.pose.pose.position.y),
    "geometry_msgs/msg/PoseWithCovarianceStamped": lambda ros: (
        ros.pose.pose.position.x,
        ros.pose.pose.position.y,
    ),
    "geometry_msgs/msg/PoseStamped": lambda ros: (ros.pose.position.x, ros.pose.position.y),
    FIX: lambda ros: (ros.longitude, ros.latitude) if ros.status.status >= 0 else (np.nan, np.nan),
}
NUMBERS = {f"std_msgs/msg/{kind}{bits}" for kind in ("Float", "Int", "UInt") for bits in (8, 16, 32, 64)}
MAX_GAP_S, MAX_GAP_M = 1.0, 1.0  # a reading needs a pose this near in time, or two this near each other


def read_recording(
    path: Path, message: type[Measurement], topics: Sequence[str], pose_topics: Sequence[str]
) -> Survey:
    """By default, every topic of the message's type, each with the poses that share most of its name."""
    with open_bag(path) as reader:
        types = {each.topic: each.msgtype for each in reader.connections if each.msgcount}
        wanted = _choose(types, topics, {type_name(message)}, NUMBERS, "--topic")
        poses = _choose(types, pose_topics, set(PLACES), set(), "--pose-topic")
        pairs = {topic: _nearest(topic, poses) for topic in wanted}
        rows = _read(reader, {*pairs, *pairs.values()}, message)
    in_degrees = {types[topic] == FIX for topic in pairs.values()}
    if len(in_degrees) > 1:
        raise InputError("has poses in both metres and degrees; choose with --pose-topic")
    placed = [
        _placed(rows[topic], rows[pose], _exposures_s(topic, rows[topic], message), types[pose] == FIX)
        for topic, pose in pairs.items()
    ]
    table, sensors = np.vstack(placed), np.repeat(np.arange(len(placed)), [len(each) for each in placed])
    notes = [f"read {topic}, with positions from {pose}" for topic, pose in pairs.items()]
    notes += left_out(sum(len(rows[topic]) for topic in pairs) - len(table), "with no pose at that time")
    return Survey(table[:, :2], table[:, 2], table[:, 3], sensors, in_degrees.pop(), tuple(notes))


def _choose(
    types: Mapping[str, str], named: Sequence[str], usual: set[str], others: set[str], option: str
) -> list[str]:
    """The topics that are named, or else all of the usual types."""
    chosen = ["/" + name.lstrip("/") for name in named] or [topic for topic in types if types[topic] in usual]
    possible = sorted(topic for topic in types if types[topic] in usual | others)
    advice = (
        f"choose among {', '.join(possible):.300} with {option}"
        if possible
        else "check --kind, or record one"
    )
    if not chosen:
        raise InputError(f"has no topic of the type {' or '.join(sorted(usual))}; {advice}")
    if unfit := set(chosen) - set(possible):
        raise InputError(f"has no usable messages on {min(unfit)}; {advice}")
    return sorted(set(chosen))


def _nearest(topic: str, poses: Sequence[str]) -> str:
    shared = {
        pose: len(set(PurePosixPath(topic).parents) & set(PurePosixPath(pose).parents)) for pose in poses
    }
    best = [pose for pose in poses if shared[pose] == max(shared.values())]
    if len(best) > 1:
        raise InputError(
            f"could take the positions of {topic} from {' or '.join(best):.300}; name one with --pose-topic"
        )
    return best[0]


def _read(reader: AnyReader, topics: set[str], message: type[Measurement]) -> dict[str, Floats]:
    """For each topic, rows of when it was recorded, its stamp, and two numbers. What it lacks is NaN."""
    connections = [each for each in reader.connections if each.topic in topics]
    check_count(sum(each.msgcount for each in connections))
    rows, names = defaultdict(list), list(field_hints(message))[1:]
    for connection, recorded_ns, data in reader.messages(connections):
        ros: Any = reader.deserialize(data, connection.msgtype)
        if connection.msgtype in NUMBERS:
            row = [np.nan, ros.data, np.nan]
        else:
            place = PLACES.get(connection.msgtype)
            numbers = place(ros) if place else [*(getattr(ros, name) for name in names), np.nan][:2]
            row = [ros.header.stamp.sec + 1e-9 * ros.header.stamp.nanosec, *numbers]
        rows[connection.topic].append([1e-9 * recorded_ns, *row])
    return {topic: np.array(rows[topic], float).reshape(-1, 4) for topic in topics}


def _exposures_s(topic: str, readings: Floats, message: type[Measurement]) -> Floats:
    """Bare counts are a rate if the topic's name says so, and else those since the last message."""
    usual_s = 1.0
    if message is Counts and len(readings) > 1:
        usual_s = rate_period_s(topic) or float(np.median(np.diff(readings[:, 0])))
    return np.nan_to_num(readings[:, 3], nan=usual_s)


def _placed(readings: Floats, poses: Floats, exposures_s: Floats, in_degrees: bool) -> Floats:
    """Rows of x, y, value and exposure. Stamps are used if both topics have ones that advance."""
    poses = poses[np.isfinite(poses[:, 2:]).all(1)]
    if not (len(poses) and len(readings)):
        return np.empty((0, 4))
    clock = int(np.ptp(readings[:, 1]) > 0 and np.ptp(poses[:, 1]) > 0)
    times_s, poses = readings[:, clock], poses[poses[:, clock].argsort(kind="stable")]
    after = np.searchsorted(poses[:, clock], times_s)
    earlier, later = poses[np.maximum(after - 1, 0)], poses[np.minimum(after, len(poses) - 1)]
    recent = np.minimum(abs(times_s - earlier[:, clock]), abs(later[:, clock] - times_s)) <= MAX_GAP_S
    steps_m = np.hypot(*(later - earlier)[:, 2:].T) * (METRES_PER_DEGREE if in_degrees else 1)
    standing = (after > 0) & (after < len(poses)) & (steps_m <= MAX_GAP_M)
    x, y = (np.interp(times_s, poses[:, clock], poses[:, axis]) for axis in (2, 3))
    return np.column_stack([x, y, readings[:, 2], exposures_s])[recent | standing]
