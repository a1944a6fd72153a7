"""A JSBSim aircraft with the control loops that hold an attitude, a height and an airspeed."""

import math

import jsbsim
import numpy as np
from pyproj import Geod

FOOT_M = 0.3048
KNOT_MPS = 0.514444
TICK_S = 0.02
GROUND_M = 300.0
EARTH = Geod(ellps="WGS84")


def clip(value, limit):
    return min(max(value, -limit), limit)


def degrees_at(origin_deg, place_m):
    return EARTH.fwd(*origin_deg, math.degrees(math.atan2(*place_m)), math.hypot(*place_m))[:2]


class Airframe:
    KIND = 1  # MAV_TYPE_FIXED_WING

    def __init__(
        self, origin_deg, start_m=(0, 0), heading_deg=90, wind_mps=(0, 0), *,
        height_m=100.0, speed_mps=30.0, model="J3Cub", roll_rate_dps=90.0, turn_share=1.0,
    ):  # fmt: skip
        """The origin is longitude and latitude; the heading is clockwise from north.

        With a `turn_share` under 1 it banks less than it shows, and so turns at that share of the ideal rate.
        """
        self.origin_deg, self.time_s = origin_deg, 0.0
        self.goal_m, self.goal_mps = height_m, speed_mps
        self._roll_rate, self._turn_share = math.radians(roll_rate_dps), turn_share
        self._pitch_trim = self._elevator_trim = self._aileron_trim = self._rudder_trim = 0.0
        self._throttle_trim = 0.7

        jsbsim.FGJSBBase().debug_lvl = 0
        self.fdm = fdm = jsbsim.FGFDMExec(None)
        fdm.load_model(model)
        fdm.set_dt(TICK_S / 2)
        longitude, latitude = self.degrees(start_m)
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
        return math.atan(math.tan(self.fdm["attitude/phi-rad"]) / self._turn_share)

    @property
    def velocity_mps(self):
        """North, east and down."""
        return [self.fdm[f"velocities/v-{axis}-fps"] * FOOT_M for axis in ("north", "east", "down")]

    @property
    def attitude_rad(self):
        yaw_rad = math.remainder(self.fdm["attitude/psi-rad"], math.tau)
        return self.bank_rad, self.fdm["attitude/theta-rad"], yaw_rad

    @property
    def rates_radps(self):
        return [self.fdm[f"velocities/{axis}-rad_sec"] for axis in "pqr"]

    @property
    def throttle(self):
        return self.fdm["fcs/throttle-cmd-norm"]

    def degrees(self, place_m):
        return degrees_at(self.origin_deg, place_m)

    def navigate(self, place_m):
        (east_m, north_m), (north_mps, east_mps, _) = np.subtract(place_m, self.place_m), self.velocity_mps
        error = math.atan2(east_m, north_m) - math.atan2(east_mps, north_mps)
        self.fly(clip(math.remainder(error, math.tau), math.radians(35)))

    def fly(self, roll, pitch=None, throttle=None):
        """One tick. Without a pitch or a throttle, it holds its own height or airspeed."""
        fdm = self.fdm
        if pitch is None:
            error_mps = clip((self.goal_m - self.height_m) / 5, 2.5) - fdm["velocities/h-dot-fps"] * FOOT_M
            self._pitch_trim = clip(self._pitch_trim + 0.01 * error_mps * TICK_S, 0.2)
            pitch = self._pitch_trim + 0.02 * error_mps
        if throttle is None:
            error_mps = self.goal_mps - self.airspeed_mps
            self._throttle_trim = 0.5 + clip(self._throttle_trim - 0.5 + 0.02 * error_mps * TICK_S, 0.5)
            throttle = 0.5 + clip(self._throttle_trim - 0.5 + 0.1 * error_mps, 0.5)
        self._stabilise(roll, pitch, throttle)
        fdm.run()
        fdm.run()
        self.time_s += TICK_S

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
