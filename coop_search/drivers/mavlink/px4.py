"""PX4."""

import math
from typing import Any, ClassVar

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from coop_search.core.messages import Odometry
from coop_search.drivers.mavlink.airframe import wing_of
from coop_search.drivers.mavlink.autopilot import Autopilot
from coop_search.drivers.mavlink.energy import MAX_PITCH_RAD, EnergyHold, clip
from coop_search.drivers.mavlink.parameters import Requirement, at_least, at_most

ATTITUDE_AND_THRUST = 0x07
OFFBOARD = 6
TIME_OUT = "COM_OF_LOSS_T"


class Px4(Autopilot):
    """It takes a whole attitude and a thrust, past its own limits, and leaves height and airspeed to us."""

    mode, packs_integers = "OFFBOARD", True
    periods_s: ClassVar = {mavlink.MAVLINK_MSG_ID_ESTIMATOR_STATUS: 0.5}
    _energy: EnergyHold | None = None
    _flown_s = 0.0

    @property
    def silence_s(self) -> float:
        return self.parameters.values[TIME_OUT]

    def is_in_mode(self, heartbeat: Any) -> bool:
        return heartbeat.custom_mode >> 16 & 0xFF == OFFBOARD

    def fault(self, now_s: float) -> str | None:
        """A ground station's "fly to here" takes PX4 out of OFFBOARD, so the mode is enough to watch."""
        return None if self._telemetry.has_airspeed(now_s) else "no airspeed"

    def fly(self, bank_rad: float, state: Odometry, now_s: float) -> None:
        told, uav = self._telemetry, self._uav
        if self._energy is None:
            self._energy = EnergyHold(
                uav.altitude_m, uav.motion.speed_mps, told.airspeed_mps, told.attitude.pitch, told.throttle
            )
            self._flown_s = now_s
        elapsed_s, self._flown_s = clip(now_s - self._flown_s, 0, self.silence_s), now_s
        pitch_rad, thrust = self._energy.update(
            state.position_m[2], told.climb_mps, told.airspeed_mps, elapsed_s
        )
        self._send_attitude(ATTITUDE_AND_THRUST, bank_rad, pitch_rad, thrust)

    def stand_by(self) -> None:
        """PX4 refuses OFFBOARD without a stream of setpoints. In a failsafe, the stream would end that.

        These repeat what the aircraft is doing, so they do no harm before we hear of the switch.
        """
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
            Requirement("COM_OBL_RC_ACT", lambda action: action in (3, 5), "needs Return or Hold"),
            Requirement(TIME_OUT, lambda seconds: 1 <= seconds <= 3, "needs 1 to 3"),
            Requirement("GF_ACTION", lambda action: action >= 2, "needs Hold or Return"),
            at_least("FW_R_LIM", math.degrees(airframe.max_bank_rad)),
            at_most("FW_AIRSPD_MIN", airframe.speed_mps),
            at_least("FW_AIRSPD_MAX", airframe.speed_mps),
        ]
