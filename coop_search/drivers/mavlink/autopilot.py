"""What the autopilots of fixed-wing aircraft have in common. Nothing arms an aircraft or changes its mode."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from coop_search.core.messages import Odometry
from coop_search.drivers.mavlink.link import Link
from coop_search.drivers.mavlink.parameters import Parameters, Requirement
from coop_search.drivers.mavlink.telemetry import Telemetry, rotation
from coop_search.targets.briefing import Uav

WING_BORNE_STATES = (mavlink.MAV_VTOL_STATE_UNDEFINED, mavlink.MAV_VTOL_STATE_FW)


class Autopilot(ABC):
    """How one make of autopilot is given a bank. `Guarded` says what the safeguards ask of it."""

    mode: ClassVar[str]
    periods_s: ClassVar[dict[int, float]]  # of the reports that only this make sends
    packs_integers: ClassVar[bool]  # it sends the bytes of an integer parameter in place of a float
    refusal: str | None = None  # of something that we asked for and can do without

    def __init__(self, link: Link, telemetry: Telemetry, uav: Uav) -> None:
        self._link, self._telemetry, self._uav = link, telemetry, uav
        self.parameters = Parameters(link, self._requirements(), self.packs_integers)

    @property
    @abstractmethod
    def silence_s(self) -> float: ...

    @abstractmethod
    def is_in_mode(self, heartbeat: Any) -> bool | None: ...

    @abstractmethod
    def fault(self, now_s: float) -> str | None: ...

    @abstractmethod
    def fly(self, bank_rad: float, state: Odometry, now_s: float) -> None: ...

    @abstractmethod
    def stand_by(self) -> None:
        """Be ready for the pilot to select our mode."""

    @abstractmethod
    def _requirements(self) -> list[Requirement]: ...

    def hear(self, message: Any, now_s: float) -> None:
        if message.get_type() == "PARAM_VALUE":
            self.parameters.hear(message)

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
