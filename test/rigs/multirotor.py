"""A leaning point mass behind small autopilots that take velocities by ArduCopter's and PX4's rules.

Its drag is linear, and its limits are ArduCopter's defaults.
"""

import math

import numpy as np
from pymavlink.dialects.v20 import ardupilotmega as mavlink
from rigs.aircraft import ArduPilot, Px4
from rigs.airframe import TICK_S, clip, degrees_at

GRAVITY_MPS2 = 9.81
DRAG_PER_S = 0.3
LEAN_LAG_S = 0.25
YAW_RATE_RADPS = math.radians(60)


def limited(vector, limit):
    return vector / max(abs(vector) / limit, 1)


class Rotors:
    """Horizontal vectors are north + east j, and the yaw is clockwise from north."""

    KIND = mavlink.MAV_TYPE_QUADROTOR
    throttle = 0.5
    rates_radps = (0.0, 0.0, 0.0)

    def __init__(self, origin_deg, start_m=(0, 0), wind_mps=(0, 0), *, height_m=100.0):
        self.origin_deg, self.time_s, self.height_m, self.goal_m = origin_deg, 0.0, height_m, height_m
        self._place_m, self._wind_mps = complex(*start_m[::-1]), complex(*wind_mps[::-1])
        self._velocity_mps = self._shaped_mps = 0j
        self._push_mps2 = -DRAG_PER_S * self._wind_mps
        self._yaw_rad = self._climb_mps = 0.0

    @property
    def place_m(self):
        return self._place_m.imag, self._place_m.real

    @property
    def velocity_mps(self):
        return self._velocity_mps.real, self._velocity_mps.imag, -self._climb_mps

    @property
    def airspeed_mps(self):
        return abs(self._velocity_mps)

    @property
    def attitude_rad(self):
        push_mps2 = self._push_mps2 * np.exp(-1j * self._yaw_rad)
        roll_rad = math.atan2(push_mps2.imag, math.hypot(push_mps2.real, GRAVITY_MPS2))
        return roll_rad, -math.atan2(push_mps2.real, GRAVITY_MPS2), self._yaw_rad

    @property
    def bank_rad(self):
        return self.attitude_rad[0]

    def degrees(self, place_m):
        return degrees_at(self.origin_deg, place_m)

    def navigate(self, place_m):
        self.fly(limited((complex(*place_m[::-1]) - self._place_m) / 4, 8), self.goal_m - self.height_m)

    def fly(self, velocity_mps, climb_mps, yaw_rad=None):
        change_mps = limited(velocity_mps - self._shaped_mps, self.acceleration_mps2 * TICK_S)
        self._shaped_mps += change_mps
        drag_mps2 = DRAG_PER_S * (self._velocity_mps - self._wind_mps)
        wanted_mps2 = change_mps / TICK_S + 2 * (self._shaped_mps - self._velocity_mps) + drag_mps2
        wanted_mps2 = limited(wanted_mps2, GRAVITY_MPS2 * math.tan(math.radians(30)))
        self._push_mps2 += (wanted_mps2 - self._push_mps2) * TICK_S / LEAN_LAG_S
        self._velocity_mps += (self._push_mps2 - drag_mps2) * TICK_S
        self._place_m += self._velocity_mps * TICK_S
        self._climb_mps += clip(4 * (clip(climb_mps, 5) - self._climb_mps), 1) * TICK_S
        self.height_m += self._climb_mps * TICK_S
        if yaw_rad is not None:
            turn_rad = clip(math.remainder(yaw_rad - self._yaw_rad, math.tau), YAW_RATE_RADPS * TICK_S)
            self._yaw_rad = math.remainder(self._yaw_rad + turn_rad, math.tau)
        self.time_s += TICK_S

    def _take_velocity(self, message):
        is_ours = message.get_type() == "SET_POSITION_TARGET_LOCAL_NED"
        if is_ours and message.coordinate_frame == 1 and message.type_mask & 0x3F == 0x07:
            yaw_rad = None if message.type_mask & 0x400 else message.yaw
            self._setpoint = complex(message.vx, message.vy), -message.vz, yaw_rad
            self._setpoint_s = self.time_s
            return True
        return False


class ArduCopter(ArduPilot, Rotors):
    """In GUIDED the last command wins, be it a position or a velocity. Only a velocity times out."""

    MODES = {"search": 4, "loiter": 5, "return": 6}  # noqa: RUF012
    PARAMETERS = (("GUID_TIMEOUT", 3.0), ("GUID_OPTIONS", 0), ("WPNAV_ACCEL", 250.0), *ArduPilot.PARAMETERS)
    has_position_target = False

    @property
    def acceleration_mps2(self):
        return self.parameters["WPNAV_ACCEL"] / 100

    def fly_to(self, place_m):
        super().fly_to(place_m)
        self.has_position_target, self._setpoint_s = True, -math.inf

    def navigate(self, place_m):
        if self.mode == "search" and not self.has_position_target:
            self.fly(0j, 0.0)
        else:
            super().navigate(place_m)

    def _enter(self, mode):
        self.has_position_target &= mode == self.mode
        super()._enter(mode)

    def _has_setpoints(self):
        return self.time_s - self._setpoint_s < self.parameters["GUID_TIMEOUT"]

    def _obey(self, message):
        if self.mode == "search" and self._take_velocity(message):
            self.has_position_target = False

    def _report(self, name):
        if name != "POSITION_TARGET_LOCAL_NED":
            super()._report(name)
        elif self.mode == "search":
            mask = 0x0DF8 if self.has_position_target else 0x0C07
            self.mav.position_target_local_ned_send(0, 1, mask, *[0] * 11)


class Px4Multirotor(Px4, Rotors):
    """It does not smooth a setpoint."""

    PARAMETERS = (
        ("MPC_XY_VEL_MAX", 12.0),
        ("MPC_Z_VEL_MAX_UP", 3.0),
        ("MPC_Z_VEL_MAX_DN", 3.0),
        *Px4.PARAMETERS,
    )
    acceleration_mps2 = 10.0

    def _obey(self, message):
        self._take_velocity(message)
