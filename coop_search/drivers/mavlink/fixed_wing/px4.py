"""PX4 on a fixed wing."""

import math

from coop_search.core.messages import Odometry
from coop_search.drivers.mavlink.clip import clip
from coop_search.drivers.mavlink.fixed_wing.airframe import wing_of
from coop_search.drivers.mavlink.fixed_wing.autopilot import WingAutopilot
from coop_search.drivers.mavlink.fixed_wing.energy import MAX_PITCH_RAD, EnergyHold
from coop_search.drivers.mavlink.height import Height
from coop_search.drivers.mavlink.parameters import Requirement, at_least, at_most
from coop_search.drivers.mavlink.px4 import Px4
from coop_search.models.motion.motion import Command

ATTITUDE_AND_THRUST = 0x07


class Px4FixedWing(Px4, WingAutopilot):
    """It takes a whole attitude and a thrust, past its own limits, and leaves height and airspeed to us."""

    _energy: EnergyHold | None = None
    _flown_s = 0.0

    def fault(self, now_s: float) -> str | None:
        return None if self._telemetry.has_airspeed(now_s) else "no airspeed"

    def fly(self, command: Command, height: Height, state: Odometry, now_s: float) -> None:
        telemetry, uav = self._telemetry, self._uav
        if self._energy is None:
            self._energy = EnergyHold(
                uav.motion.speed_mps,
                uav.motion.climb_mps,
                telemetry.airspeed_mps,
                telemetry.attitude.pitch,
                telemetry.throttle,
            )
            self._flown_s = now_s
        elapsed_s, self._flown_s = clip(now_s - self._flown_s, 0, self.silence_s), now_s
        pitch_rad, thrust = self._energy.update(
            height, state.position_m[2], telemetry.climb_mps, telemetry.airspeed_mps, elapsed_s
        )
        self._send_attitude(ATTITUDE_AND_THRUST, command[0], pitch_rad, thrust)

    def stand_by(self) -> None:
        """These repeat what the aircraft is doing, so they do no harm before we hear of the switch."""
        self._energy = None
        attitude, limit_rad = self._telemetry.attitude, wing_of(self._uav).max_bank_rad
        self._send_attitude(
            ATTITUDE_AND_THRUST,
            clip(attitude.roll, -limit_rad, limit_rad),
            clip(attitude.pitch, -MAX_PITCH_RAD, MAX_PITCH_RAD),
            self._telemetry.throttle,
        )

    def _requirements(self) -> list[Requirement]:
        airframe = wing_of(self._uav)
        return [
            *super()._requirements(),
            at_least("FW_R_LIM", math.degrees(airframe.max_bank_rad)),
            at_most("FW_AIRSPD_MIN", airframe.speed_mps),
            at_least("FW_AIRSPD_MAX", airframe.speed_mps),
        ]
