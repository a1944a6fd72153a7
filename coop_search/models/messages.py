"""What passes between a vehicle's search node and its own sensors and actuators."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.messages import MAX_DISTANCE_M, Message, Points
from coop_search.models.sensors.view import View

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
