"""What the autopilots of fixed wings have in common."""

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from coop_search.drivers.mavlink.autopilot import Autopilot
from coop_search.drivers.mavlink.telemetry import rotation

WING_BORNE_STATES = (mavlink.MAV_VTOL_STATE_UNDEFINED, mavlink.MAV_VTOL_STATE_FW)


class WingAutopilot(Autopilot):
    """A fixed wing's autopilot, which is given an attitude."""

    def flight_fault(self, now_s: float) -> str | None:
        """A quadplane calls itself a fixed wing, whatever it is doing."""
        state = self._telemetry.state
        status = self._telemetry.latest(mavlink.MAVLINK_MSG_ID_EXTENDED_SYS_STATE, now_s)
        is_on_rotors = status is not None and status.vtol_state not in WING_BORNE_STATES
        is_slow = state is not None and not self._uav.motion.fits(state)
        return "hovering" if is_on_rotors or is_slow else None

    def _send_attitude(self, mask: int, roll_rad: float, pitch_rad: float, thrust: float) -> None:
        attitude = self._telemetry.attitude
        x, y, z, w = rotation(roll_rad, pitch_rad, attitude.yaw).as_quat().tolist()
        self._link.send.set_attitude_target_send(
            attitude.time_boot_ms, *self._link.target, mask, (w, x, y, z), 0, 0, 0, thrust
        )
