"""What passes between a vehicle's search node and its own sensors and actuators."""

import math
from dataclasses import dataclass

from coop_search.core.arrays import Floats
from coop_search.core.messages import Message

MAX_DETECTIONS = 10_000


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


@dataclass(frozen=True, slots=True)
class BankCommand(Message):
    """The bank that a fixed wing is to hold."""

    topic = "bank_command"
    onboard = True

    bank_rad: float
    handing_back: bool = False
    reason: str = ""  # why the UAV is not searching


@dataclass(frozen=True, slots=True)
class Illuminance(Message):
    """One reading of a robot's light sensor, as in sensor_msgs/Illuminance."""

    topic = "illuminance"
    onboard = True

    illuminance: float


def is_usable(illuminance: float) -> bool:
    """The search works on the ratios of readings, so it needs positive ones."""
    return 0 < illuminance < math.inf


@dataclass(frozen=True, slots=True)
class DriveCommand(Message):
    """Forward speed and anticlockwise turn rate, as in geometry_msgs/TwistStamped."""

    topic = "cmd_vel"
    onboard = True

    speed_mps: float
    turn_rate_radps: float
