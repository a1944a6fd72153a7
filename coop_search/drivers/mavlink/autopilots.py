"""How each autopilot is given a bank. Nothing here arms an aircraft or changes its mode."""

import math
from abc import ABC, abstractmethod
from typing import Any, ClassVar

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from coop_search.core.briefing import Uav
from coop_search.core.messages import Odometry
from coop_search.drivers.mavlink.energy import MAX_PITCH_RAD, EnergyHold, clip
from coop_search.drivers.mavlink.link import Link
from coop_search.drivers.mavlink.telemetry import Telemetry, quaternion

ROLL_ONLY = 0xFE  # ArduPlane reads the bit of the roll rate as "take the quaternion's roll"
ATTITUDE_AND_THRUST = 0x07
HEIGHT_ONLY = 0xFFFB
PX4_OFFBOARD = 6
REMINDER_S = 5.0
HEIGHT_SLACK_M = 5.0
SPEED_SLACK_MPS = 1.5


class Autopilot(ABC):
    mode: ClassVar[str]  # the one in which the pilot lends the aircraft to the search
    silence_s: ClassVar[float]  # how long it keeps our last bank if we fall silent
    needs_airspeed: ClassVar[bool]

    def __init__(self, link: Link, telemetry: Telemetry, uav: Uav) -> None:
        self._link, self._telemetry, self._uav = link, telemetry, uav

    @abstractmethod
    def is_in_mode(self, heartbeat: Any) -> bool: ...

    @abstractmethod
    def fly(self, bank_rad: float, state: Odometry, now_s: float) -> None: ...

    @abstractmethod
    def let_go(self) -> None:
        """Forget this spell of control."""

    @abstractmethod
    def stand_by(self) -> None:
        """Be ready for the pilot to choose our mode."""

    def _send_attitude(self, mask: int, roll_rad: float, pitch_rad: float, thrust: float) -> None:
        attitude = self._telemetry.attitude
        x, y, z, w = quaternion(roll_rad, pitch_rad, attitude.yaw)
        self._link.send.set_attitude_target_send(
            attitude.time_boot_ms, *self._link.target, mask, (w, x, y, z), 0, 0, 0, thrust
        )


class ArduPlane(Autopilot):
    """It holds height and airspeed itself, and obeys each of these messages only in GUIDED."""

    mode, silence_s, needs_airspeed = "GUIDED", 3.0, False
    _reminded_s = -math.inf

    def is_in_mode(self, heartbeat: Any) -> bool:
        return heartbeat.custom_mode == mavlink.PLANE_MODE_GUIDED

    def fly(self, bank_rad: float, state: Odometry, now_s: float) -> None:
        self._send_attitude(ROLL_ONLY, bank_rad, 0.0, 0.0)
        height_m, speed_mps = self._uav.altitude_m, self._uav.airframe.speed_mps
        is_settled = (
            math.isfinite(self._reminded_s)
            and abs(state.position_m[2] - height_m) < HEIGHT_SLACK_M
            and abs(self._telemetry.airspeed_mps - speed_mps) < SPEED_SLACK_MPS
        )
        if not is_settled and abs(now_s - self._reminded_s) >= REMINDER_S:
            self._reminded_s = now_s
            send, target, frame = (
                self._link.send,
                self._link.target,
                mavlink.MAV_FRAME_GLOBAL_RELATIVE_ALT_INT,
            )
            send.set_position_target_global_int_send(0, *target, frame, HEIGHT_ONLY, 0, 0, height_m, *[0] * 8)
            command, kind = mavlink.MAV_CMD_GUIDED_CHANGE_SPEED, mavlink.SPEED_TYPE_AIRSPEED
            send.command_int_send(*target, frame, command, 0, 0, kind, speed_mps, 0, 0, 0, 0, 0)

    def let_go(self) -> None:
        self._reminded_s = -math.inf

    def stand_by(self) -> None:
        """GUIDED can be entered in silence."""


class Px4(Autopilot):
    """It takes a whole attitude and a thrust, and leaves height and airspeed to us."""

    mode, silence_s, needs_airspeed = "OFFBOARD", 1.0, True
    _energy: EnergyHold | None = None
    _flown_s = 0.0

    def is_in_mode(self, heartbeat: Any) -> bool:
        return heartbeat.custom_mode >> 16 & 0xFF == PX4_OFFBOARD

    def fly(self, bank_rad: float, state: Odometry, now_s: float) -> None:
        told, uav = self._telemetry, self._uav
        if self._energy is None:
            self._energy = EnergyHold(
                uav.altitude_m, uav.airframe.speed_mps, told.airspeed_mps, told.attitude.pitch, told.throttle
            )
            self._flown_s = now_s
        elapsed_s, self._flown_s = clip(now_s - self._flown_s, 0, self.silence_s), now_s
        pitch_rad, thrust = self._energy.update(
            state.position_m[2], told.climb_mps, told.airspeed_mps, elapsed_s
        )
        self._send_attitude(ATTITUDE_AND_THRUST, bank_rad, pitch_rad, thrust)

    def let_go(self) -> None:
        self._energy = None

    def stand_by(self) -> None:
        """PX4 refuses OFFBOARD without a stream of setpoints, which it discards in any other mode.

        These repeat what the aircraft is doing, so they do no harm before we hear of the switch.
        """
        attitude, limit_rad = self._telemetry.attitude, self._uav.airframe.max_bank_rad
        self._send_attitude(
            ATTITUDE_AND_THRUST,
            clip(attitude.roll, -limit_rad, limit_rad),
            clip(attitude.pitch, -MAX_PITCH_RAD, MAX_PITCH_RAD),
            self._telemetry.throttle,
        )


AUTOPILOTS: dict[int, type[Autopilot]] = {
    mavlink.MAV_AUTOPILOT_ARDUPILOTMEGA: ArduPlane,
    mavlink.MAV_AUTOPILOT_PX4: Px4,
}
