"""What ArduPlane and ArduCopter have in common."""

from abc import abstractmethod
from typing import Any, ClassVar, Generic, TypeVar

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from coop_search.drivers.mavlink.autopilot import TAKEN_OVER, Autopilot
from coop_search.drivers.mavlink.telemetry import STATUS_LIFE_S

ESTIMATOR_PERIODS_S = {mavlink.MAVLINK_MSG_ID_EKF_STATUS_REPORT: 0.5}


class GuidedTarget:
    """Watches the autopilot's own target through one spell of GUIDED, to notice who else commands it."""

    def __init__(self, now_s: float) -> None:
        self.is_known = False
        self._is_foreign = False
        self._heard_s = now_s

    def fault(self, now_s: float) -> str | None:
        if self._is_foreign:
            return TAKEN_OVER
        return "no report of the GUIDED target" if abs(now_s - self._heard_s) > STATUS_LIFE_S else None


Target = TypeVar("Target", bound=GuidedTarget)


class ArduPilot(Autopilot, Generic[Target]):
    """A ground station or a fence action can select GUIDED too, which the mode does not show."""

    mode, packs_integers = "GUIDED", False
    guided_mode: ClassVar[int]
    _target: Target | None = None  # None in other modes
    _has_left_mode = False

    @abstractmethod
    def _begin_guided(self, now_s: float) -> Target: ...

    def is_in_mode(self, heartbeat: Any) -> bool | None:
        if heartbeat.custom_mode != self.guided_mode:
            return False
        return True if self._target and self._target.is_known else None

    def fault(self, now_s: float) -> str | None:
        status = self._telemetry.latest(mavlink.MAVLINK_MSG_ID_SYS_STATUS, now_s)
        if not status.onboard_control_sensors_enabled & mavlink.MAV_SYS_STATUS_GEOFENCE:
            return "geofence is off, or FENCE_ACTION is 0"
        return self._target.fault(now_s) if self._target else None

    def hear(self, message: Any, now_s: float) -> None:
        super().hear(message, now_s)
        if message.get_type() == "HEARTBEAT" and message.custom_mode != self.guided_mode:
            self._target, self._has_left_mode = None, True
        elif message.get_type() == "HEARTBEAT" and self._target is None:
            self._target = self._begin_guided(now_s)

    def stand_by(self) -> None:
        """GUIDED can be entered in silence."""
