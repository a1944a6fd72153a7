"""What components say to each other, whichever the job and whichever the host.

A message is an immutable dataclass with a file of the same name and fields in msg/, or else a standard
ROS type. Its arrays are never changed once it is sent: in one process, every reader shares them.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import chain, count
from typing import Annotated, Any, ClassVar, NamedTuple, Self, TypeVar

import numpy as np

from coop_search.core.arrays import Floats

MAX_DISTANCE_M = 1e8
MAX_SPEED_MPS = 1000.0

# The annotation gives the shape to restore after ROS has flattened the array.
Points = Annotated[Floats, (-1, 2)]
Triple = tuple[float, float, float]


class Header(NamedTuple):
    """Sorts messages into an order that does not depend on their arrival."""

    stamp_s: float
    source: str
    sequence: int


class Author:
    """Numbers the messages of one source."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._sequence = count()

    def header(self, now_s: float) -> Header:
        return Header(now_s, self.source, next(self._sequence))


@dataclass(frozen=True, slots=True)
class Message:
    """The base of all that is sent. A subclass names its topic."""

    topic: ClassVar[str]
    # Between a vehicle and its own sensors or actuators: in its namespace, with its name as the source.
    onboard: ClassVar[bool] = False
    # On the wall clock it is sent again until it arrives, and kept for a node that starts later.
    reliable: ClassVar[bool] = False

    header: Header

    def is_sound(self) -> bool:
        """Whether the message can be used. A host drops unsound ones as they come in from outside."""
        return all(_is_finite(getattr(self, field.name)) for field in fields(self))


def _is_finite(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_finite, value))
    return bool(np.isfinite(value).all()) if isinstance(value, float | np.ndarray) else True


AnyMessage = TypeVar("AnyMessage", bound=Message)


class Inbox:
    """What has reached a task since it last ran."""

    def __init__(self, messages: Mapping[type[Message], Sequence[Any]]) -> None:
        self._messages = messages

    def of(self, kind: type[AnyMessage]) -> Sequence[AnyMessage]:
        """The messages of one kind, oldest first."""
        return self._messages.get(kind, ())

    def __iter__(self) -> Iterator[Message]:
        return chain.from_iterable(self._messages.values())


@dataclass(frozen=True, slots=True)
class Finished(Message):
    """The team has decided to stop. The mission ends with this step."""

    topic = "finished"


@dataclass(frozen=True, slots=True)
class Hold(Message):
    """The operator has paused the search, or resumed it."""

    topic = "hold"
    reliable = True

    paused: bool


@dataclass(frozen=True, slots=True)
class Battery(Message):
    """A vehicle's charge, as in sensor_msgs/BatteryState."""

    topic = "battery"
    onboard = True

    charge: float  # from 0 to 1

    def is_sound(self) -> bool:
        return 0 <= self.charge <= 1


@dataclass(frozen=True, slots=True)
class Odometry(Message):
    """A vehicle's own state, holding exactly the numbers that nav_msgs/Odometry carries.

    Every node reads it at every step, and scipy's Rotation costs tens of microseconds a call. So its few
    formulas are written out, and tests hold them to scipy's.
    """

    topic = "odom"
    onboard = True

    position_m: tuple[float, float, float]  # east, north, up
    orientation: tuple[float, float, float, float]  # quaternion x, y, z, w
    velocity_mps: tuple[float, float, float]  # over the ground: forward, left, up in the body frame

    def is_sound(self) -> bool:
        return (
            math.hypot(*self.position_m) < MAX_DISTANCE_M
            and math.hypot(*self.velocity_mps) < MAX_SPEED_MPS
            and abs(math.hypot(*self.orientation) - 1) < 0.01
        )

    @classmethod
    def level(
        cls,
        header: Header,
        position_m: tuple[float, float, float],
        heading_rad: float,
        bank_rad: float = 0.0,
        ground_velocity_mps: tuple[float, float] = (0.0, 0.0),
    ) -> Self:
        """The state of a vehicle that neither pitches nor climbs."""
        return cls.posed(header, position_m, (bank_rad, 0.0, heading_rad), (*ground_velocity_mps, 0.0))

    @classmethod
    def posed(cls, header: Header, position_m: Triple, attitude_rad: Triple, velocity_mps: Triple) -> Self:
        """The attitude is bank, pitch and heading, and the velocity is east, north and up."""
        roll, pitch, yaw = attitude_rad[0] / 2, attitude_rad[1] / 2, attitude_rad[2] / 2
        cr, sr, cp, sp = math.cos(roll), math.sin(roll), math.cos(pitch), math.sin(pitch)
        cy, sy = math.cos(yaw), math.sin(yaw)
        x, y = sr * cp * cy - cr * sp * sy, sr * cp * sy + cr * sp * cy
        z, w = cr * cp * sy - sr * sp * cy, cr * cp * cy + sr * sp * sy
        return cls(header, position_m, (x, y, z, w), _rotate((-x, -y, -z, w), velocity_mps))

    @property
    def heading_rad(self) -> float:
        x, y, z, w = self.orientation
        return math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))

    @property
    def bank_rad(self) -> float:
        x, y, z, w = self.orientation
        return math.atan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y))

    @property
    def pitch_rad(self) -> float:
        x, y, z, w = self.orientation
        return math.asin(min(max(2 * (w * y - z * x), -1.0), 1.0))

    @property
    def ground_velocity_mps(self) -> tuple[float, float]:
        """East and north."""
        return _rotate(self.orientation, self.velocity_mps)[:2]


def _rotate(
    quaternion: tuple[float, float, float, float], vector: tuple[float, float, float]
) -> tuple[float, float, float]:
    x, y, z, w = quaternion
    a, b, c = vector
    p, q, r = 2 * (y * c - z * b), 2 * (z * a - x * c), 2 * (x * b - y * a)
    return a + w * p + y * r - z * q, b + w * q + z * p - x * r, c + w * r + x * q - y * p
