"""JSBSim aircraft that take attitudes by ArduPlane's and PX4's rules."""

from pymavlink.dialects.v20 import ardupilotmega as mavlink
from rigs.aircraft import ArduPilot, Px4
from rigs.airframe import GROUND_M, Airframe


class ArduPlane(ArduPilot, Airframe):
    """In GUIDED a setpoint beats its own navigation for 3 s, whoever chose the mode and the target."""

    MODES = {"search": 15, "loiter": 12, "return": 11}  # noqa: RUF012
    PARAMETERS = (
        *(("ROLL_LIMIT_DEG", 65), ("AIRSPEED_MIN", 10), ("AIRSPEED_MAX", 35), ("Q_GUIDED_MODE", 0)),
        *ArduPilot.PARAMETERS,
    )
    changes_speed = True  # builds for small boards lack the command

    def _has_setpoints(self):
        return self.time_s - self._setpoint_s < 3

    def _take_attitude(self, wanted, roll, pitch, thrust):
        if self.mode == "search" and wanted & 0x81:
            self._setpoint = (roll, pitch if wanted & 0x82 else None, thrust if wanted & 0x40 else None)
            self._setpoint_s = self.time_s

    def _obey(self, message):
        kind, is_guided = message.get_type(), self.mode == "search"
        if is_guided and kind == "SET_POSITION_TARGET_GLOBAL_INT" and not message.type_mask & 4:
            self.goal_m = message.alt if message.coordinate_frame in (3, 6) else message.alt - GROUND_M
        elif kind == "COMMAND_INT" and message.command == 43000:
            is_in_range = self.parameters["AIRSPEED_MIN"] <= message.param2 <= self.parameters["AIRSPEED_MAX"]
            result = mavlink.MAV_RESULT_FAILED if self.changes_speed else mavlink.MAV_RESULT_UNSUPPORTED
            if self.changes_speed and is_guided and is_in_range and message.param1 == 0:
                self.goal_mps, result = message.param2, mavlink.MAV_RESULT_ACCEPTED
            self.mav.command_ack_send(43000, result)

    def _report(self, name):
        if name == "POSITION_TARGET_GLOBAL_INT":
            place = self._latitude_longitude(self.target_m)
            self.mav.position_target_global_int_send(0, 0, 0xFDF8, *place, self.goal_m + GROUND_M, *[0] * 8)
        else:
            super()._report(name)


class Px4FixedWing(Px4, Airframe):
    PARAMETERS = (("FW_R_LIM", 50.0), ("FW_AIRSPD_MIN", 10.0), ("FW_AIRSPD_MAX", 70.0), *Px4.PARAMETERS)

    def _take_attitude(self, wanted, roll, pitch, thrust):
        if wanted & 0x80:
            self._setpoint, self._setpoint_s = (roll, pitch, thrust if wanted & 0x40 else 0.0), self.time_s
