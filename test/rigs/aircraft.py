"""Small autopilots that speak MAVLink by ArduPilot's and PX4's rules. Each is joined to an airframe.

The rules are from those autopilots' source and simulators. No code is shared with them, or with the driver.
"""

import math
import struct

import numpy as np
from pymavlink.dialects.v20 import ardupilotmega as mavlink
from rigs.airframe import GROUND_M, TICK_S
from scipy.spatial.transform import Rotation

GLITCH_REJECTED_S = 8.0  # then the estimator jumps to the wrong fix, and reports good health again


class Aircraft:
    """What both autopilots do. The modes are "search", "loiter" and "return"."""

    def __init__(self, wire, origin_deg, *, system=1, endurance_s=math.inf, **airframe):
        super().__init__(origin_deg, **airframe)
        self.wire, self.mav = wire, mavlink.MAVLink(wire, system, 1)
        self.mode, self.armed, self.failsafe, self.battery = "loiter", True, False, 90
        self.kind, self.vtol_state = self.KIND, mavlink.MAV_VTOL_STATE_UNDEFINED
        self.parameters = dict(self.PARAMETERS)
        self._endurance_s = endurance_s  # of flight for the search
        self.home_m = (0.0, 0.0)
        self.has_fix, self.gps_error_m = True, (0.0, 0.0)
        self.heard, self.texts, self.target_m = [], [], self.place_m
        self.periods_s, self._due_s = {mavlink.MAVLINK_MSG_ID_HEARTBEAT: 1.0}, {}
        self._setpoint, self._setpoint_s = (0.0,), -math.inf
        self._error_m, self._agreed_s = (0.0, 0.0), 0.0

    def choose(self, mode):
        """The pilot's switch."""
        self._enter(mode)
        return True

    def step(self):
        while data := self.wire.recv(65535):
            for message in self.mav.parse_buffer(data) or ():
                self._hear(message)
        if self._error_m == self.gps_error_m or self.time_s - self._agreed_s > GLITCH_REJECTED_S:
            self._error_m, self._agreed_s = self.gps_error_m, self.time_s
        self._supervise()
        if self.mode == "search" and self._has_setpoints():
            self.fly(*self._setpoint)
            self.battery = max(self.battery - 100 * TICK_S / self._endurance_s, 0)
        else:
            self.navigate(np.subtract(self.target_m, self._error_m))
        for stream, period_s in self.periods_s.items():
            if self.time_s >= self._due_s.get(stream, 0.0):
                self._due_s[stream] = self.time_s + period_s - TICK_S / 2
                self._report(mavlink.mavlink_map[stream].msgname)

    def _enter(self, mode):
        if mode != self.mode:
            self.mode, self.goal_m = mode, self.height_m
            self.target_m = (0.0, 0.0) if mode == "return" else np.add(self.place_m, self._error_m)

    def _hear(self, message):
        kind = message.get_type()
        self.heard.append((self.time_s, message))
        if kind == "STATUSTEXT":
            self.texts.append((self.texts.pop() if message.chunk_seq else "") + message.text)
        elif getattr(message, "target_system", None) != self.mav.srcSystem:
            return
        elif kind == "COMMAND_LONG" and message.command == 511:
            self.periods_s[int(message.param1)] = message.param2 / 1e6
            self.mav.command_ack_send(511, mavlink.MAV_RESULT_ACCEPTED)
        elif kind == "PARAM_REQUEST_READ" and message.param_id in self.parameters:
            value = self._encode(self.parameters[message.param_id])
            self.mav.param_value_send(message.param_id.encode(), *value, 1000, 65535)
        elif kind == "SET_ATTITUDE_TARGET":
            _, pitch, roll = Rotation.from_quat([*message.q[1:], message.q[0]]).as_euler("ZYX")
            self._take_attitude(message.type_mask ^ 0xFF, roll, pitch, message.thrust)
        else:
            self._obey(message)

    def _obey(self, message):
        pass

    def _fence_bits(self):
        """Present, enabled and healthy."""
        return 0, 0, 0

    def _estimate(self):
        """The flags, which stay good in dead reckoning, and the position's test ratio."""
        return 0x33F, 0.1 if self._error_m == self.gps_error_m else 5.0

    def _report(self, name):
        mav, boot_ms = self.mav, round(self.time_s * 1e3)
        if name == "HEARTBEAT":
            status = mavlink.MAV_STATE_CRITICAL if self.failsafe else mavlink.MAV_STATE_ACTIVE
            mav.heartbeat_send(self.kind, self.MAKE, 1 | 128 * self.armed, self.MODES[self.mode], status)
        elif name == "ATTITUDE":
            mav.attitude_send(boot_ms, *self.attitude_rad, *self.rates_radps)
        elif name == "HOME_POSITION":
            place = self._latitude_longitude(self.home_m)
            mav.home_position_send(*place, round(GROUND_M * 1e3), 0, 0, 0, (1, 0, 0, 0), 0, 0, 0)
        elif name == "GLOBAL_POSITION_INT":  # with or without a fix
            heights_mm = round((self.height_m + GROUND_M) * 1e3), round(self.height_m * 1e3)
            velocity = (round(100 * each) for each in self.velocity_mps)
            place = self._latitude_longitude(np.add(self.place_m, self._error_m))
            mav.global_position_int_send(boot_ms, *place, *heights_mm, *velocity, 0)
        elif name == "GPS_RAW_INT":
            mav.gps_raw_int_send(boot_ms * 1000, 3 if self.has_fix else 1, *[0] * 8)
        elif name == "VFR_HUD":
            mav.vfr_hud_send(self.airspeed_mps, 0, 0, round(100 * self.throttle), 0, 0)
        elif name == "SYS_STATUS":
            mav.sys_status_send(*self._fence_bits(), 0, 12_000, -1, round(self.battery), 0, 0, 0, 0, 0, 0)
        elif name == "EXTENDED_SYS_STATE":
            mav.extended_sys_state_send(self.vtol_state, mavlink.MAV_LANDED_STATE_IN_AIR)

    def _latitude_longitude(self, place_m):
        return [round(each * 1e7) for each in self.degrees(place_m)[::-1]]


class ArduPilot(Aircraft):
    """A ground station or a fence action can select GUIDED."""

    MAKE = mavlink.MAV_AUTOPILOT_ARDUPILOTMEGA
    PARAMETERS = (("FENCE_ENABLE", 1), ("FENCE_ACTION", 1), ("FENCE_RADIUS", 1e5))
    is_breached = False

    def fly_to(self, place_m):
        """A ground station's "fly to here"."""
        self._enter("search")
        self.target_m = place_m

    def _enter(self, mode):
        if mode != self.mode:
            super()._enter(mode)
            self._setpoint_s, self._due_s[mavlink.MAVLINK_MSG_ID_HEARTBEAT] = -math.inf, 0.0

    def _supervise(self):
        was_breached = self.is_breached
        self.is_breached = math.hypot(*self.place_m) > self.parameters["FENCE_RADIUS"]
        if self.is_breached and not was_breached:
            self._enter("search" if self.parameters["FENCE_ACTION"] in (6, 7) else "return")
            self.target_m = (0.0, 0.0)

    def _encode(self, value):
        return value, mavlink.MAV_PARAM_TYPE_INT32 if isinstance(
            value, int
        ) else mavlink.MAV_PARAM_TYPE_REAL32

    def _fence_bits(self):
        is_on = bool(self.parameters["FENCE_ENABLE"] and self.parameters["FENCE_ACTION"])
        return [mavlink.MAV_SYS_STATUS_GEOFENCE * each for each in (True, is_on, not self.is_breached)]

    def _report(self, name):
        if name == "EKF_STATUS_REPORT":
            flags, ratio = self._estimate()
            self.mav.ekf_status_report_send(flags, 0.1, ratio, 0.1, 0.1, 0)
        else:
            super()._report(name)


class Px4(Aircraft):
    """Its failsafe leaves the intended mode as it is, and so ends as soon as setpoints return."""

    MAKE = mavlink.MAV_AUTOPILOT_PX4
    MODES = {"search": 6 << 16, "loiter": 4 << 16 | 3 << 24, "return": 4 << 16 | 5 << 24}  # noqa: RUF012
    PARAMETERS = (("COM_OBL_RC_ACT", 3), ("COM_OF_LOSS_T", 1.0), ("GF_ACTION", 2), ("GF_MAX_HOR_DIST", 1e5))
    _intended = "loiter"
    _is_fenced = False

    def choose(self, mode):
        """It refuses OFFBOARD unless setpoints are coming."""
        if mode == "search" and not self._has_setpoints():
            return False
        self._intended, self._is_fenced = mode, False
        self._supervise()
        return True

    def fly_to(self, place_m):
        self.choose("loiter")
        self.target_m = place_m

    def _has_setpoints(self):
        return self.time_s - self._setpoint_s < self.parameters["COM_OF_LOSS_T"]

    def _supervise(self):
        self._is_fenced |= math.hypot(*self.place_m) > self.parameters["GF_MAX_HOR_DIST"]
        self.failsafe = self._is_fenced or (self._intended == "search" and not self._has_setpoints())
        returns = self.parameters.get("GF_ACTION" if self._is_fenced else "COM_OBL_RC_ACT") == 3
        self._enter(("return" if returns else "loiter") if self.failsafe else self._intended)

    def _encode(self, value):
        if isinstance(value, int):
            return struct.unpack("<f", value.to_bytes(4, "little"))[0], mavlink.MAV_PARAM_TYPE_INT32
        return value, mavlink.MAV_PARAM_TYPE_REAL32

    def _report(self, name):
        if name == "ESTIMATOR_STATUS":
            flags, ratio = self._estimate()
            self.mav.estimator_status_send(0, flags, 0.1, ratio, *[0.1] * 6)
        else:
            super()._report(name)
