"""ArduPlane, from version 4.5."""

import math
from typing import Any, ClassVar

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from coop_search.core.messages import Odometry
from coop_search.drivers.mavlink.airframe import wing_of
from coop_search.drivers.mavlink.autopilot import Autopilot
from coop_search.drivers.mavlink.guided_target import GuidedTarget
from coop_search.drivers.mavlink.parameters import Requirement, at_least, at_most

ROLL_ONLY = 0xFE  # ArduPlane reads the bit of the roll rate as "take the quaternion's roll"
HEIGHT_ONLY = 0xFFFB
ASK_PERIOD_S = 2.0
FRAME = mavlink.MAV_FRAME_GLOBAL_RELATIVE_ALT_INT
CHANGE_SPEED = mavlink.MAV_CMD_GUIDED_CHANGE_SPEED


class ArduPlane(Autopilot):
    """It holds height and airspeed itself. In GUIDED our bank beats all other navigation, even its own."""

    mode, silence_s, packs_integers = "GUIDED", 3.0, False
    periods_s: ClassVar = {
        mavlink.MAVLINK_MSG_ID_EKF_STATUS_REPORT: 0.5,
        mavlink.MAVLINK_MSG_ID_POSITION_TARGET_GLOBAL_INT: 0.2,
    }
    _target: GuidedTarget | None = None  # None in other modes
    _asked_s = -math.inf
    _has_left_mode = _is_speed_answered = False

    def is_in_mode(self, heartbeat: Any) -> bool | None:
        if heartbeat.custom_mode != mavlink.PLANE_MODE_GUIDED:
            return False
        return True if self._target and self._target.is_known else None

    def fault(self, now_s: float) -> str | None:
        status = self._telemetry.latest(mavlink.MAVLINK_MSG_ID_SYS_STATUS, now_s)
        if not status.onboard_control_sensors_enabled & mavlink.MAV_SYS_STATUS_GEOFENCE:
            return "geofence is off, or FENCE_ACTION is 0"
        return self._target.fault(now_s) if self._target else None

    def hear(self, message: Any, now_s: float) -> None:
        super().hear(message, now_s)
        match message.get_type():
            case "HEARTBEAT" if message.custom_mode != mavlink.PLANE_MODE_GUIDED:
                self._target, self._has_left_mode = None, True
            case "HEARTBEAT" if self._target is None:
                self._target, self._asked_s = GuidedTarget(now_s, self._has_left_mode), now_s
                self._is_speed_answered, self.refusal = False, None
            case "POSITION_TARGET_GLOBAL_INT" if self._target and self._telemetry.position:
                self._target.hear_target(message, self._telemetry.position, self._uav.altitude_m, now_s)
            case "COMMAND_ACK" if message.command == CHANGE_SPEED:
                self._is_speed_answered = True
                is_accepted = message.result == mavlink.MAV_RESULT_ACCEPTED
                self.refusal = None if is_accepted else "autopilot refused team.speed_mps"
            case "COMMAND_ACK" if self._target:
                self._target.hear_answer(message)

    def fly(self, bank_rad: float, state: Odometry, now_s: float) -> None:
        """Height and airspeed are asked for only until they are taken, so that a later command stands."""
        self._send_attitude(ROLL_ONLY, bank_rad, 0.0, 0.0)
        if self._target is None or abs(now_s - self._asked_s) < ASK_PERIOD_S:
            return
        self._asked_s = now_s
        send, target, uav = self._link.send, self._link.target, self._uav
        if not self._target.has_our_height:
            send.set_position_target_global_int_send(
                0, *target, FRAME, HEIGHT_ONLY, 0, 0, uav.altitude_m, *[0] * 8
            )
        if not self._is_speed_answered:
            speed = (mavlink.SPEED_TYPE_AIRSPEED, uav.motion.speed_mps)
            send.command_int_send(*target, FRAME, CHANGE_SPEED, 0, 0, *speed, 0, 0, 0, 0, 0)

    def stand_by(self) -> None:
        """GUIDED can be entered in silence."""

    def _requirements(self) -> list[Requirement]:
        airframe = wing_of(self._uav)
        return [
            at_least("ROLL_LIMIT_DEG", math.degrees(airframe.max_bank_rad)),
            at_most("AIRSPEED_MIN", airframe.speed_mps),
            at_least("AIRSPEED_MAX", airframe.speed_mps),
            at_most("GUIDED_TIMEOUT", self.silence_s, is_optional=True),
            Requirement("Q_GUIDED_MODE", lambda mode: mode == 0, "needs 0, or it hovers", is_optional=True),
        ]
