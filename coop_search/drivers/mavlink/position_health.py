"""Whether the autopilot's position can be believed. It goes on sending one long after the GPS has failed."""

import math

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from coop_search.core.messages import Odometry
from coop_search.drivers.mavlink.telemetry import Telemetry

JUMP_M = 20.0
HEIGHT_JUMP_M = 10.0  # as when the autopilot's home is moved
JUMP_MEMORY_S = 3.0  # a slide this quick counts as a jump
LONGEST_GAP_S = 3.0  # between two positions that can be compared
DOUBT_S = 1.0  # for how long the estimator may reject the GPS: it is still accurate meanwhile
RECOVERY_S = 5.0
# Both autopilots' flags agree up to bit 9. Bit 10 is "not initialised" in one, "GPS glitch" in the other.
ARDUPILOT_GPS_GLITCH = 1 << 15
BAD_FLAGS = mavlink.ESTIMATOR_CONST_POS_MODE | mavlink.ESTIMATOR_GPS_GLITCH | ARDUPILOT_GPS_GLITCH
JUMPED = "position jumped"


class PositionHealth:
    """Watches the GPS fix, the estimator's opinion of it, and whether the position follows the velocity."""

    def __init__(self, telemetry: Telemetry) -> None:
        self.fault: str | None = None
        # An estimator that has jumped to a wrong fix reports good health, so only a person can clear this.
        self.has_jumped = False
        self._telemetry = telemetry
        self._last: Odometry | None = None
        self._boot_s = 0.0
        self._unexplained_m, self._unexplained_rise_m = 0j, 0.0
        self._accepted_s = self._failed_s = -math.inf

    def note(self, state: Odometry, is_airborne: bool, now_s: float) -> None:
        """Times are the autopilot's, since our stamps bunch together when a backlog of reports is read."""
        last, self._last = self._last, state
        last_s, self._boot_s = self._boot_s, self._telemetry.position.time_boot_ms / 1e3
        if last is None or not 0 < (elapsed_s := self._boot_s - last_s) <= LONGEST_GAP_S:
            return
        moved_m = complex(*state.position_m[:2]) - complex(*last.position_m[:2])
        velocity_mps = (complex(*state.ground_velocity_mps) + complex(*last.ground_velocity_mps)) / 2
        risen_m, kept = state.position_m[2] - last.position_m[2], math.exp(-elapsed_s / JUMP_MEMORY_S)
        self._unexplained_m = kept * self._unexplained_m + moved_m - velocity_mps * elapsed_s
        self._unexplained_rise_m = (
            kept * self._unexplained_rise_m + risen_m - self._telemetry.climb_mps * elapsed_s
        )
        if abs(self._unexplained_m) > JUMP_M or abs(self._unexplained_rise_m) > HEIGHT_JUMP_M:
            self.fault, self._failed_s = JUMPED, now_s
            self._unexplained_m, self._unexplained_rise_m = 0j, 0.0
            self.has_jumped |= is_airborne

    def update(self, now_s: float) -> None:
        telemetry = self._telemetry
        gps = telemetry.latest(mavlink.MAVLINK_MSG_ID_GPS_RAW_INT, now_s)
        estimate = self._estimate(now_s)
        if gps is None or estimate is None:
            self.fault = f"no {'GPS' if gps is None else 'estimator'} status"
            return
        flags, test_ratio = estimate
        if not test_ratio > 1:
            self._accepted_s = now_s
        if gps.fix_type < mavlink.GPS_FIX_TYPE_3D_FIX:
            self.fault, self._failed_s = "no GPS fix", now_s
        elif (
            flags & BAD_FLAGS
            or not flags & mavlink.ESTIMATOR_POS_HORIZ_ABS
            or now_s - self._accepted_s > DOUBT_S
        ):
            self.fault, self._failed_s = "estimator rejects the GPS", now_s
        elif abs(now_s - self._failed_s) > RECOVERY_S:
            self.fault = None

    def _estimate(self, now_s: float) -> tuple[int, float] | None:
        """The estimator's flags, and the test ratio of its position, which is over 1 for a rejected fix."""
        if report := self._telemetry.latest(mavlink.MAVLINK_MSG_ID_EKF_STATUS_REPORT, now_s):
            return report.flags, report.pos_horiz_variance
        if report := self._telemetry.latest(mavlink.MAVLINK_MSG_ID_ESTIMATOR_STATUS, now_s):
            return report.flags, report.pos_horiz_ratio
        return None
