"""What passes between a vehicle's search node and its own sensors and actuators."""

import math
from dataclasses import dataclass, fields
from typing import Annotated, Any, ClassVar, Self

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.messages import MAX_DISTANCE_M, Header, Message, Points
from coop_search.models.sensors.view import View

MAX_DETECTIONS = 10_000
SIGMAS_95 = 2.45  # the ellipse of so many standard deviations holds 95% of a position's errors


@dataclass(frozen=True, slots=True)
class Scan(Message):
    """One look by a UAV's sensor. Azimuth is anticlockwise from the nose; range is along the ground."""

    topic = "scan"
    onboard = True

    range_m: Floats
    azimuth_rad: Floats

    def is_sound(self) -> bool:
        """Single bad measurements are dropped later, so that they do not cost the whole scan."""
        return len(self.range_m) == len(self.azimuth_rad) <= MAX_DETECTIONS


def are_covariances(matrices: Floats) -> bool:
    """Whether each 2 x 2 matrix is positive definite."""
    return bool(((np.linalg.det(matrices) > 0) & (matrices[:, 0, 0] > 0)).all())


@dataclass(frozen=True, slots=True)
class CameraScan(Message):
    """One picture: where it was taken from, and its detections on the map."""

    topic = "camera_scan"
    onboard = True

    view: View
    positions_m: Points
    covariances_m2: Annotated[Floats, (-1, 2, 2)]

    def is_sound(self) -> bool:
        return (
            Message.is_sound(self)
            and math.hypot(*self.view[:3]) < MAX_DISTANCE_M
            and len(self.positions_m) == len(self.covariances_m2) <= MAX_DETECTIONS
            and are_covariances(self.covariances_m2)
        )


@dataclass(frozen=True, slots=True)
class BankCommand(Message):
    """The bank that a fixed wing is to hold, and the height that it is to reach."""

    topic = "bank_command"
    onboard = True

    bank_rad: float
    z_m: float
    handing_back: bool = False
    reason: str = ""  # why the UAV is not searching


@dataclass(frozen=True, slots=True)
class VelocityCommand(Message):
    """The velocity over the ground that a multirotor is to hold, and the height that it is to reach."""

    topic = "velocity_command"
    onboard = True

    east_mps: float
    north_mps: float
    z_m: float
    handing_back: bool = False
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Measurement(Message):
    """One reading of a ground robot's sensor. A subclass's first field holds the value."""

    onboard = True
    usable: ClassVar[str]  # what `accepts` asks of a value, in words

    @classmethod
    def of(cls, header: Header, value: float, exposure_s: float) -> Self:
        make: Any = cls
        return make(*(header, value, exposure_s)[: len(fields(cls))])

    @staticmethod
    def accepts(value: Any, exposure_s: Any) -> Any:
        """Whether a reading can be used; also for arrays of them."""
        raise NotImplementedError

    @property
    def value(self) -> float:
        return getattr(self, fields(self)[1].name)

    @property
    def exposure_s(self) -> float:
        return 1.0

    def is_usable(self) -> bool:
        return bool(self.accepts(self.value, self.exposure_s))


@dataclass(frozen=True, slots=True)
class Illuminance(Measurement):
    """One reading of a light sensor, as in sensor_msgs/Illuminance. The search works on their ratios."""

    topic = "illuminance"
    usable = "above 0"

    illuminance: float

    @staticmethod
    def accepts(value: Any, exposure_s: Any) -> Any:
        return (value > 0) & (value < math.inf)


@dataclass(frozen=True, slots=True)
class Counts(Measurement):
    """What a counter has counted since its last message."""

    topic = "counts"
    usable = "0 or more, with a live time above 0"

    counts: float
    live_time_s: float

    @staticmethod
    def accepts(value: Any, exposure_s: Any) -> Any:
        return (value >= 0) & (value < math.inf) & (exposure_s > 0) & (exposure_s < math.inf)

    @property
    def exposure_s(self) -> float:
        return self.live_time_s


@dataclass(frozen=True, slots=True)
class SignalStrength(Measurement):
    """How strongly a receiver hears a beacon."""

    topic = "rssi"
    usable = "from -150 to under 0 dBm"

    rssi_dbm: float

    @staticmethod
    def accepts(value: Any, exposure_s: Any) -> Any:
        return (value >= -150) & (value < 0)


@dataclass(frozen=True, slots=True)
class DriveCommand(Message):
    """Forward speed and anticlockwise turn rate, as in geometry_msgs/TwistStamped."""

    topic = "cmd_vel"
    onboard = True

    speed_mps: float
    turn_rate_radps: float
