"""When the driver may command, and when the search may use the position. Nothing here knows how to steer."""

import math

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from coop_search.core.messages import Odometry
from coop_search.drivers.mavlink.autopilot import TAKEN_OVER, Autopilot
from coop_search.drivers.mavlink.consent import Consent
from coop_search.drivers.mavlink.position_health import JUMPED, PositionHealth
from coop_search.drivers.mavlink.telemetry import Telemetry
from coop_search.models.site.site import Site

FAILSAFE_STATES = (
    mavlink.MAV_STATE_CRITICAL,
    mavlink.MAV_STATE_EMERGENCY,
    mavlink.MAV_STATE_FLIGHT_TERMINATION,
)
STALL_SHARE = 0.9  # of the autopilot's time-out


class Safeguards:
    """Any fault ends the pilot's consent, and only the pilot can give it again."""

    def __init__(self, telemetry: Telemetry, autopilot: Autopilot, site: Site, airborne_m: float) -> None:
        self.state = ""  # why the driver may not command
        self.is_standing_by = False  # nothing is amiss, and the pilot has yet to select our mode
        self._telemetry, self._autopilot, self._airborne_m = telemetry, autopilot, airborne_m
        self._consent, self._position = Consent(), PositionHealth(telemetry)
        self._site, self._checked_s = site, -math.inf

    @property
    def may_command(self) -> bool:
        return self._consent.is_given

    def is_fit_to_search(self, now_s: float) -> bool:
        """Without odometry the search leaves the vehicle out, and its scans too."""
        is_misflown = self._is_airborne(now_s) and self._autopilot.flight_fault(now_s)
        return not (self._position.fault or self._position.has_jumped or is_misflown)

    def note(self, state: Odometry, now_s: float) -> None:
        self._position.note(state, self._is_airborne(now_s), now_s)
        self._position.update(now_s)

    def check(self, now_s: float) -> None:
        """Call this before each command."""
        self._position.update(now_s)
        heartbeat, fault, mode = self._telemetry.heartbeat(now_s), self._fault(now_s), self._autopilot.mode
        is_in_mode = self._autopilot.is_in_mode(heartbeat) if heartbeat else None
        self._consent.update(is_in_mode, fault, now_s)
        self._checked_s, self.is_standing_by = now_s, not fault and is_in_mode is False
        ended_by, readiness = self._consent.ended_by, JUMPED if self._position.has_jumped else "ready"
        if self.may_command:
            self.state, self._position.has_jumped = "", False
        elif ended_by:
            self.state = f"handed back: {fault if fault and not is_in_mode else ended_by}"
        elif fault == TAKEN_OVER:  # as after a take-off in GUIDED
            self.state = f"following another command; reselect {mode} to search"
        elif fault:
            self.state = fault
        elif not self._consent.is_offered:
            self.state = f"{readiness}; reselect {mode} to search"
        else:
            self.state = f"{readiness}; select {mode} to search"

    def _fault(self, now_s: float) -> str | None:
        """Causes come before their effects: a hand-back, for one, sets off PX4's failsafe."""
        telemetry = self._telemetry
        heartbeat, status = (
            telemetry.heartbeat(now_s),
            telemetry.latest(mavlink.MAVLINK_MSG_ID_SYS_STATUS, now_s),
        )
        was_sending = self.may_command or self.is_standing_by
        if was_sending and abs(now_s - self._checked_s) > STALL_SHARE * self._autopilot.silence_s:
            return "driver stalled"
        if heartbeat is None or status is None:
            return "no status from the autopilot"
        if self._position.fault:
            return self._position.fault
        if telemetry.datum.fault:
            return telemetry.datum.fault
        if telemetry.fresh_state(now_s) is None:
            return "no fresh position near area.origin"
        if (
            status.onboard_control_sensors_enabled
            & ~status.onboard_control_sensors_health
            & mavlink.MAV_SYS_STATUS_GEOFENCE
        ):
            return "geofence breached"
        autopilot = self._autopilot
        return (
            autopilot.parameters.fault
            or autopilot.fault(now_s)
            or (autopilot.flight_fault(now_s) if self._is_airborne(now_s) else "not armed and airborne")
            or ("autopilot failsafe" if heartbeat.system_status in FAILSAFE_STATES else None)
        )

    def _is_airborne(self, now_s: float) -> bool:
        heartbeat, state = self._telemetry.heartbeat(now_s), self._telemetry.state
        is_armed = heartbeat and heartbeat.base_mode & mavlink.MAV_MODE_FLAG_SAFETY_ARMED
        if not (is_armed and state):
            return False
        if self.may_command and not self._site.is_flat:
            return True  # a hill that comes near is no reason to stop climbing
        x_m, y_m, z_m = state.position_m
        return z_m - self._site.ground_m(x_m, y_m) >= self._airborne_m
