"""What all autopilots have in common. Nothing arms an aircraft or changes its mode."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from coop_search.core.messages import Odometry
from coop_search.drivers.mavlink.height import Height
from coop_search.drivers.mavlink.link import Link
from coop_search.drivers.mavlink.parameters import Parameters, Requirement
from coop_search.drivers.mavlink.telemetry import Telemetry
from coop_search.flying.briefing import Uav
from coop_search.models.motion.motion import Command

TAKEN_OVER = "another command took over"


class Autopilot(ABC):
    """How one make of autopilot is given commands, for one kind of aircraft."""

    mode: ClassVar[str]  # in which the pilot lends the aircraft to the search
    periods_s: ClassVar[dict[int, float]]  # of the reports that only this one sends
    packs_integers: ClassVar[bool]  # it sends the bytes of an integer parameter in place of a float
    refusal: str | None = None  # of something that we asked for and can do without

    def __init__(self, link: Link, telemetry: Telemetry, uav: Uav) -> None:
        self._link, self._telemetry, self._uav = link, telemetry, uav
        self.parameters = Parameters(link, self._requirements(), self.packs_integers)

    @property
    @abstractmethod
    def silence_s(self) -> float:
        """How long it keeps our last command if we fall silent."""

    @abstractmethod
    def is_in_mode(self, heartbeat: Any) -> bool | None:
        """None while it is not yet clear who selected the mode."""

    @abstractmethod
    def fly(self, command: Command, height: Height, state: Odometry, now_s: float) -> None: ...

    @abstractmethod
    def stand_by(self) -> None:
        """Be ready for the pilot to select our mode."""

    @abstractmethod
    def _requirements(self) -> list[Requirement]: ...

    def hear(self, message: Any, now_s: float) -> None:
        if message.get_type() == "PARAM_VALUE":
            self.parameters.hear(message)

    def fault(self, now_s: float) -> str | None:
        """A reason of its own not to be commanded."""
        return None

    def flight_fault(self, now_s: float) -> str | None:
        """Why the vehicle, though aloft, is not flying as the search assumes."""
        return None
