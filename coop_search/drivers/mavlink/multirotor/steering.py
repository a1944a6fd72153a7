"""From the search's commands to the velocity that a multirotor is given."""

import math
from typing import ClassVar

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from coop_search.core.messages import Odometry
from coop_search.drivers.mavlink.autopilot import Autopilot
from coop_search.drivers.mavlink.height import Height
from coop_search.drivers.mavlink.multirotor.arducopter import ArduCopter
from coop_search.drivers.mavlink.multirotor.guard import BrakingGuard
from coop_search.drivers.mavlink.multirotor.px4 import Px4Multirotor
from coop_search.drivers.mavlink.steering import Steering
from coop_search.drivers.mavlink.telemetry import Telemetry
from coop_search.flying.briefing import FlightBriefing, Uav
from coop_search.models.motion.motion import Command

FRAMES = (
    *(mavlink.MAV_TYPE_TRICOPTER, mavlink.MAV_TYPE_QUADROTOR, mavlink.MAV_TYPE_HEXAROTOR),
    *(mavlink.MAV_TYPE_OCTOROTOR, mavlink.MAV_TYPE_DECAROTOR, mavlink.MAV_TYPE_DODECAROTOR),
)
MAKES: dict[int, type[Autopilot]] = {
    mavlink.MAV_AUTOPILOT_ARDUPILOTMEGA: ArduCopter,
    mavlink.MAV_AUTOPILOT_PX4: Px4Multirotor,
}


class VelocitySteering(Steering):
    """Passes each velocity through the braking guard."""

    kind, holding = "an ArduCopter or a PX4 multirotor", "hovering"
    guard: BrakingGuard
    autopilots: ClassVar = {(make, frame): each for make, each in MAKES.items() for frame in FRAMES}

    def __init__(self, telemetry: Telemetry, uav: Uav, briefing: FlightBriefing) -> None:
        super().__init__(telemetry, uav, briefing)
        self.guard = BrakingGuard(uav)

    def is_in_range(self, wish: Command) -> bool:
        return math.hypot(*wish) <= self._uav.motion.speed_mps + 1e-6

    def let_go(self) -> None:
        """It keeps nothing from one command to the next."""

    def _fly(
        self, autopilot: Autopilot, state: Odometry, wish: Command | None, height: Height, now_s: float
    ) -> None:
        command = self.guard.velocity_mps(state, wish or self._uav.motion.idle, autopilot.silence_s, now_s)
        autopilot.fly(command, height, state, now_s)
