"""What components say to each other, whichever the job and whichever the host.

A message is an immutable dataclass with a file of the same name and fields in msg/, or else a standard
ROS type. Its arrays are never changed once it is sent: in one process, every reader shares them.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Annotated, Any, ClassVar, NamedTuple, Self, TypeVar

from coop_search.core.arrays import Floats

# The annotation gives the shape to restore after ROS has flattened the array.
Points = Annotated[Floats, (-1, 2)]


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
    topic: ClassVar[str]
    # Between a vehicle and its own sensors or actuators: in its namespace, with its name as the source.
    onboard: ClassVar[bool] = False

    header: Header


AnyMessage = TypeVar("AnyMessage", bound=Message)


class Inbox:
    """What has reached a task since it last ran."""

    def __init__(self, messages: Mapping[type[Message], Sequence[Any]]) -> None:
        self._messages = messages

    def of(self, kind: type[AnyMessage]) -> Sequence[AnyMessage]:
        """The messages of one kind, oldest first."""
        return self._messages.get(kind, ())


@dataclass(frozen=True, slots=True)
class Finished(Message):
    """The team has decided to stop. The mission ends with this step."""

    topic = "finished"


@dataclass(frozen=True, slots=True)
class Odometry(Message):
    """A vehicle's own state, holding exactly the numbers that nav_msgs/Odometry carries."""

    topic = "odom"
    onboard = True

    position_m: tuple[float, float, float]  # east, north, up
    orientation: tuple[float, float, float, float]  # quaternion x, y, z, w
    velocity_mps: tuple[float, float, float]  # over the ground: forward, left, up in the body frame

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
        cos_yaw, sin_yaw = math.cos(heading_rad / 2), math.sin(heading_rad / 2)
        cos_roll, sin_roll = math.cos(bank_rad / 2), math.sin(bank_rad / 2)
        x, y, z, w = sin_roll * cos_yaw, sin_roll * sin_yaw, cos_roll * sin_yaw, cos_roll * cos_yaw
        return cls(header, position_m, (x, y, z, w), rotate((-x, -y, -z, w), (*ground_velocity_mps, 0.0)))

    @property
    def heading_rad(self) -> float:
        x, y, z, w = self.orientation
        return math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))

    @property
    def bank_rad(self) -> float:
        x, y, z, w = self.orientation
        return math.atan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y))

    @property
    def ground_velocity_mps(self) -> tuple[float, float]:
        """East and north."""
        return rotate(self.orientation, self.velocity_mps)[:2]


def rotate(
    quaternion: tuple[float, float, float, float], vector: tuple[float, float, float]
) -> tuple[float, float, float]:
    x, y, z, w = quaternion
    a, b, c = vector
    p, q, r = 2 * (y * c - z * b), 2 * (z * a - x * c), 2 * (x * b - y * a)
    return a + w * p + y * r - z * q, b + w * q + z * p - x * r, c + w * r + x * q - y * p
