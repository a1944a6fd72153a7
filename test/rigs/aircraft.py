"""A JSBSim aircraft behind a small autopilot that speaks MAVLink as ArduPlane or PX4 does.

It is a test rig, written from those autopilots' rules for outside control. It shares no code with the driver.
"""

import math

import jsbsim
import numpy as np
from pymavlink.dialects.v20 import ardupilotmega as mavlink
from pyproj import Geod
from scipy.spatial.transform import Rotation

FOOT_M = 0.3048
KNOT_MPS = 0.514444
TICK_S = 0.02
GROUND_M = 300.0
EARTH = Geod(ellps="WGS84")
MODES = {
    "arduplane": {"search": 15, "loiter": 12},
    "px4": {"search": 6 << 16, "loiter": 4 << 16 | 3 << 24},
}
SILENCE_S = {"arduplane": 3.0, "px4": 1.0}


def clip(value, limit):
    return min(max(value, -limit), limit)


class Aircraft:
    def __init__(
        self, dialect, wire, origin_deg, start_m=(0, 0), heading_deg=90, wind_mps=(0, 0), *,
        system=1, height_m=100.0, speed_mps=30.0, model="J3Cub", roll_rate_dps=20.0,
    ):  # fmt: skip
        """The origin is longitude and latitude; the heading is clockwise from north."""
        self.dialect, self.wire, self.origin_deg = dialect, wire, origin_deg
        self.mav = mavlink.MAVLink(wire, system, 1)
        self.mode, self.armed, self.battery = "loiter", True, 90
        self.heard, self.texts, self.failsafes = [], [], 0
        self.time_s = 0.0
        self.periods_s, self._due_s = {mavlink.MAVLINK_MSG_ID_HEARTBEAT: 1.0}, {}
        self._goal_m, self._goal_mps, self._home_m = height_m, speed_mps, start_m
        self._roll_rate = math.radians(roll_rate_dps)
        self._setpoint, self._setpoint_s = (0.0, 0.0, 0.0), -math.inf
        self._pitch_trim = self._elevator_trim = self._aileron_trim = self._rudder_trim = 0.0
        self._throttle_trim = 0.7

        jsbsim.FGJSBBase().debug_lvl = 0
        self.fdm = fdm = jsbsim.FGFDMExec(None)
        fdm.load_model(model)
        fdm.set_dt(TICK_S / 2)
        bearing_deg = math.degrees(math.atan2(*start_m))
        longitude, latitude, _ = EARTH.fwd(*origin_deg, bearing_deg, math.hypot(*start_m))
        heading_rad = math.radians(heading_deg)
        for name, value in {
            "long-gc-deg": longitude,
            "lat-geod-deg": latitude,
            "terrain-elevation-ft": GROUND_M / FOOT_M,
            "h-sl-ft": (GROUND_M + height_m) / FOOT_M,
            "psi-true-deg": heading_deg,
            "ve-fps": (speed_mps * math.sin(heading_rad) + wind_mps[0]) / FOOT_M,
            "vn-fps": (speed_mps * math.cos(heading_rad) + wind_mps[1]) / FOOT_M,
        }.items():
            fdm[f"ic/{name}"] = value
        fdm.run_ic()
        fdm["atmosphere/wind-east-fps"], fdm["atmosphere/wind-north-fps"] = np.divide(wind_mps, FOOT_M)
        fdm["propulsion/set-running"], fdm["fcs/mixture-cmd-norm"] = -1, 1.0

    @property
    def place_m(self):
        """East and north of the origin."""
        here_deg = self.fdm["position/long-gc-deg"], self.fdm["position/lat-geod-deg"]
        bearing_deg, _, distance_m = EARTH.inv(*self.origin_deg, *here_deg)
        return distance_m * math.sin(math.radians(bearing_deg)), distance_m * math.cos(
            math.radians(bearing_deg)
        )

    @property
    def height_m(self):
        return self.fdm["position/h-sl-meters"] - GROUND_M

    @property
    def airspeed_mps(self):
        return self.fdm["velocities/vc-kts"] * KNOT_MPS

    @property
    def bank_rad(self):
        return self.fdm["attitude/phi-rad"]

    def choose(self, mode):
        """The pilot's switch. PX4 refuses OFFBOARD unless setpoints are coming."""
        if mode != self.mode and (mode != "search" or self.dialect != "px4" or self._is_guided()):
            self.mode, self._goal_m, self._home_m = mode, self.height_m, self.place_m
        return self.mode == mode

    def step(self):
        while data := self.wire.recv(65535):
            for message in self.mav.parse_buffer(data) or ():
                self._obey(message)
        if self.dialect == "px4" and self.mode == "search" and not self._is_guided():
            self.failsafes += 1
            self.choose("loiter")
        self._stabilise(*self._demands())
        self.fdm.run()
        self.fdm.run()
        self.time_s += TICK_S
        for stream, period_s in self.periods_s.items():
            if self.time_s >= self._due_s.get(stream, 0.0):
                self._due_s[stream] = self.time_s + period_s - TICK_S / 2
                self._report(stream)

    def _is_guided(self):
        return self.time_s - self._setpoint_s < SILENCE_S[self.dialect]

    def _obey(self, message):
        kind, guided = message.get_type(), self.dialect == "arduplane" and self.mode == "search"
        self.heard.append((self.time_s, message))
        if kind == "STATUSTEXT":
            self.texts.append(message.text)
        if getattr(message, "target_system", None) != self.mav.srcSystem:
            return
        if kind == "COMMAND_LONG" and message.command == 511:
            self.periods_s[int(message.param1)] = message.param2 / 1e6
        elif kind == "SET_ATTITUDE_TARGET":
            _, pitch, roll = Rotation.from_quat([*message.q[1:], message.q[0]]).as_euler("ZYX")
            wanted = message.type_mask ^ 0xFF
            if guided and wanted & 0x81:
                self._setpoint = (
                    roll,
                    pitch if wanted & 0x82 else None,
                    message.thrust if wanted & 0x40 else None,
                )
                self._setpoint_s = self.time_s
            elif self.dialect == "px4" and wanted & 0x80:
                self._setpoint = (roll, pitch, message.thrust if wanted & 0x40 else 0.0)
                self._setpoint_s = self.time_s
        elif guided and kind == "SET_POSITION_TARGET_GLOBAL_INT" and not message.type_mask & 4:
            self._goal_m = message.alt if message.coordinate_frame in (3, 6) else message.alt - GROUND_M
        elif guided and kind == "COMMAND_INT" and message.command == 43000 and message.param1 == 0:
            self._goal_mps = message.param2

    def _demands(self):
        """Roll, pitch and throttle: the driver's where it gives them, else those of a loiter."""
        roll, pitch, throttle = self._setpoint if self.mode == "search" and self._is_guided() else [None] * 3
        fdm = self.fdm
        if roll is None:
            east_m, north_m = np.subtract(self._home_m, self.place_m)
            course = math.atan2(fdm["velocities/v-east-fps"], fdm["velocities/v-north-fps"])
            roll = clip(math.remainder(math.atan2(east_m, north_m) - course, math.tau), math.radians(35))
        if pitch is None:
            error_mps = clip((self._goal_m - self.height_m) / 5, 1.5) - fdm["velocities/h-dot-fps"] * FOOT_M
            self._pitch_trim = clip(self._pitch_trim + 0.01 * error_mps * TICK_S, 0.2)
            pitch = self._pitch_trim + 0.02 * error_mps
        if throttle is None:
            error_mps = self._goal_mps - self.airspeed_mps
            self._throttle_trim = 0.5 + clip(self._throttle_trim - 0.5 + 0.02 * error_mps * TICK_S, 0.5)
            throttle = 0.5 + clip(self._throttle_trim - 0.5 + 0.1 * error_mps, 0.5)
        return roll, pitch, throttle

    def _stabilise(self, roll, pitch, throttle):
        fdm = self.fdm
        rate_error = clip(2 * (roll - self.bank_rad), self._roll_rate) - fdm["velocities/phidot-rad_sec"]
        self._aileron_trim = clip(self._aileron_trim + 1.5 * rate_error * TICK_S, 0.5)
        fdm["fcs/aileron-cmd-norm"] = clip(self._aileron_trim + 2 * rate_error, 1)
        pitch_error = pitch - fdm["attitude/theta-rad"]
        self._elevator_trim = clip(self._elevator_trim - 2 * pitch_error * TICK_S, 0.8)
        damping = fdm["velocities/thetadot-rad_sec"]
        fdm["fcs/elevator-cmd-norm"] = clip(self._elevator_trim - 4 * pitch_error + damping, 1)
        self._rudder_trim = clip(self._rudder_trim - 2 * fdm["aero/beta-rad"] * TICK_S, 0.5)
        fdm["fcs/rudder-cmd-norm"] = clip(self._rudder_trim - 3 * fdm["aero/beta-rad"], 1)
        fdm["fcs/throttle-cmd-norm"] = throttle

    def _report(self, stream):
        fdm, boot_ms = self.fdm, round(self.time_s * 1e3)
        if stream == mavlink.MAVLINK_MSG_ID_HEARTBEAT:
            autopilot = {"arduplane": 3, "px4": 12}[self.dialect]
            self.mav.heartbeat_send(1, autopilot, 1 | 128 * self.armed, MODES[self.dialect][self.mode], 4)
        elif stream == mavlink.MAVLINK_MSG_ID_ATTITUDE:
            angles = [
                math.remainder(fdm[f"attitude/{name}-rad"], math.tau) for name in ("phi", "theta", "psi")
            ]
            self.mav.attitude_send(boot_ms, *angles, *(fdm[f"velocities/{axis}-rad_sec"] for axis in "pqr"))
        elif stream == mavlink.MAVLINK_MSG_ID_GLOBAL_POSITION_INT:
            self.mav.global_position_int_send(
                boot_ms,
                round(fdm["position/lat-geod-deg"] * 1e7),
                round(fdm["position/long-gc-deg"] * 1e7),
                round((self.height_m + GROUND_M) * 1e3),
                round(self.height_m * 1e3),
                *(
                    round(fdm[f"velocities/v-{axis}-fps"] * FOOT_M * 100)
                    for axis in ("north", "east", "down")
                ),
                int(fdm["attitude/psi-deg"] * 100),
            )
        elif stream == mavlink.MAVLINK_MSG_ID_VFR_HUD:
            self.mav.vfr_hud_send(self.airspeed_mps, 0, 0, round(100 * fdm["fcs/throttle-cmd-norm"]), 0, 0)
        elif stream == mavlink.MAVLINK_MSG_ID_SYS_STATUS:
            self.mav.sys_status_send(0, 0, 0, 0, 12_000, -1, self.battery, 0, 0, 0, 0, 0, 0)
