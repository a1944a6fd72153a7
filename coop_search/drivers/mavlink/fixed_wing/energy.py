"""Holding height and airspeed for an autopilot that leaves them to us.

Throttle serves the total energy, and pitch the height, until the aircraft gets slow. Both start from what
the aircraft was flying with, so they need no trim values and take over without a jolt.
"""

import math

from coop_search.drivers.mavlink.clip import clip
from coop_search.drivers.mavlink.height import Height
from coop_search.models.motion.flight import GRAVITY_MPS2

HEIGHT_TIME_S = 6.0
SPEED_TIME_S = 5.0
MAX_PATH_RAD = math.radians(4)  # or what the limit on climbing needs, if that is more
MAX_ACCELERATION_G = 0.1
MAX_PITCH_RAD = math.radians(15)
PATH_GAIN, PATH_INTEGRAL_PER_S = 0.5, 0.25
THROTTLE_GAIN, THROTTLE_INTEGRAL_PER_S = 3.0, 0.5  # for an energy rate given as a path angle
SLOW_SHARE = 0.9  # of the speed known to fly: below it, height is given up for speed


class EnergyHold:
    """Holds height and airspeed by pitch and throttle, for an autopilot that leaves both to us."""

    def __init__(
        self, goal_mps: float, climb_mps: float, airspeed_mps: float, pitch_rad: float, throttle: float
    ) -> None:
        self._goal_mps, self._steepest_rad = goal_mps, max(MAX_PATH_RAD, climb_mps / goal_mps)
        self._slow_mps = SLOW_SHARE * min(goal_mps, airspeed_mps)
        self._pitch_trim_rad, self._throttle_trim = pitch_rad, throttle

    def update(
        self, goal: Height, height_m: float, climb_mps: float, airspeed_mps: float, elapsed_s: float
    ) -> tuple[float, float]:
        """The pitch, nose up, and the throttle from 0 to 1."""
        wanted_mps = goal.climb_mps + (goal.z_m - height_m) / HEIGHT_TIME_S
        wanted_rad = clip(wanted_mps / airspeed_mps, -self._steepest_rad, self._steepest_rad)
        speeding_g = (self._goal_mps - airspeed_mps) / SPEED_TIME_S / GRAVITY_MPS2
        energy_error = (
            wanted_rad - climb_mps / airspeed_mps + clip(speeding_g, -MAX_ACCELERATION_G, MAX_ACCELERATION_G)
        )
        affordable_rad = 2 * (airspeed_mps - self._slow_mps) / SPEED_TIME_S / GRAVITY_MPS2
        path_error_rad = min(wanted_rad, affordable_rad) - climb_mps / airspeed_mps

        pitch_rad = self._pitch_trim_rad + PATH_INTEGRAL_PER_S * path_error_rad * elapsed_s
        self._pitch_trim_rad = clip(pitch_rad, -MAX_PITCH_RAD, MAX_PITCH_RAD)
        self._throttle_trim = clip(
            self._throttle_trim + THROTTLE_INTEGRAL_PER_S * energy_error * elapsed_s, 0, 1
        )
        return (
            clip(self._pitch_trim_rad + PATH_GAIN * path_error_rad, -MAX_PITCH_RAD, MAX_PITCH_RAD),
            clip(self._throttle_trim + THROTTLE_GAIN * energy_error, 0, 1),
        )
