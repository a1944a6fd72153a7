"""ArduPlane, from version 4.5."""

import math
from typing import Any, ClassVar

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from coop_search.core.messages import Odometry
from coop_search.drivers.mavlink.ardupilot import ESTIMATOR_PERIODS_S, ArduPilot
from coop_search.drivers.mavlink.fixed_wing.airframe import wing_of
from coop_search.drivers.mavlink.fixed_wing.autopilot import WingAutopilot
from coop_search.drivers.mavlink.fixed_wing.guided_target import LoiterTarget
from coop_search.drivers.mavlink.height import Height
from coop_search.drivers.mavlink.parameters import Requirement, at_least, at_most
from coop_search.models.motion.motion import Command

ROLL_ONLY = 0xFE  # ArduPlane reads the bit of the roll rate as "take the quaternion's roll"
HEIGHT_ONLY = 0xFFFB
ASK_PERIOD_S = 1.0
HEIGHT_LAG_S = 3.0  # behind a height that keeps changing
FRAME = mavlink.MAV_FRAME_GLOBAL_RELATIVE_ALT_INT
CHANGE_SPEED = mavlink.MAV_CMD_GUIDED_CHANGE_SPEED


class ArduPlane(ArduPilot[LoiterTarget], WingAutopilot):
    """It holds height and airspeed itself. In GUIDED our bank beats all other navigation, even its own."""

    guided_mode, silence_s = mavlink.PLANE_MODE_GUIDED, 3.0
    periods_s: ClassVar = ESTIMATOR_PERIODS_S | {mavlink.MAVLINK_MSG_ID_POSITION_TARGET_GLOBAL_INT: 0.2}
    _asked_s = -math.inf
    _is_speed_answered = False

    def hear(self, message: Any, now_s: float) -> None:
        super().hear(message, now_s)
        match message.get_type():
            case "POSITION_TARGET_GLOBAL_INT" if self._target and self._telemetry.position:
                self._target.hear_target(message, self._telemetry.position, now_s)
            case "COMMAND_ACK" if message.command == CHANGE_SPEED:
                self._is_speed_answered = True
                is_accepted = message.result == mavlink.MAV_RESULT_ACCEPTED
                self.refusal = None if is_accepted else "autopilot refused team.speed_mps"
            case "COMMAND_ACK" if self._target:
                self._target.hear_answer(message)

    def fly(self, command: Command, height: Height, state: Odometry, now_s: float) -> None:
        """Height and airspeed are asked for only until they are taken, so that a later command stands."""
        self._send_attitude(ROLL_ONLY, command[0], 0.0, 0.0)
        if self._target is None or abs(now_s - self._asked_s) < ASK_PERIOD_S:
            return
        self._asked_s = now_s
        send, target, uav = self._link.send, self._link.target, self._uav
        above_home_m = height.z_m + HEIGHT_LAG_S * height.climb_mps - self._telemetry.datum.home_z_m
        if not self._target.has_height(above_home_m):
            self._target.our_heights_m.append(above_home_m)
            send.set_position_target_global_int_send(
                0, *target, FRAME, HEIGHT_ONLY, 0, 0, above_home_m, *[0] * 8
            )
        if not self._is_speed_answered:
            speed = (mavlink.SPEED_TYPE_AIRSPEED, uav.motion.speed_mps)
            send.command_int_send(*target, FRAME, CHANGE_SPEED, 0, 0, *speed, 0, 0, 0, 0, 0)

    def _begin_guided(self, now_s: float) -> LoiterTarget:
        self._asked_s, self._is_speed_answered, self.refusal = now_s, False, None
        return LoiterTarget(now_s, self._has_left_mode)

    def _requirements(self) -> list[Requirement]:
        airframe = wing_of(self._uav)
        return [
            at_least("ROLL_LIMIT_DEG", math.degrees(airframe.max_bank_rad)),
            at_most("AIRSPEED_MIN", airframe.speed_mps),
            at_least("AIRSPEED_MAX", airframe.speed_mps),
            at_most("GUIDED_TIMEOUT", self.silence_s, is_optional=True),
            Requirement("Q_GUIDED_MODE", lambda mode: mode == 0, "needs 0, or it hovers", is_optional=True),
        ]
