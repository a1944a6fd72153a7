"""From the search's commands to what an aircraft is given, whatever its kind."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, Protocol

from coop_search.core.messages import Odometry
from coop_search.core.orders import Order
from coop_search.drivers.contract import RUNNING
from coop_search.drivers.mavlink.autopilot import Autopilot
from coop_search.drivers.mavlink.height import Height, HeightGoal
from coop_search.drivers.mavlink.telemetry import Telemetry
from coop_search.flying.briefing import FlightBriefing, Uav
from coop_search.flying.way_back import WayBack, is_outside
from coop_search.flying.zones import ZonedBriefing
from coop_search.models.messages import BankCommand, VelocityCommand
from coop_search.models.motion.flight import Flight
from coop_search.models.motion.motion import Command

TOO_LOW = "too near the ground, climbing"
FlightCommand = BankCommand | VelocityCommand


class Guard(Protocol):
    """What keeps one kind of aircraft within its fence."""

    way_back: WayBack

    def keep_within(self, uav: Uav) -> None:
        """From now on, within this airspace."""


class Steering(ABC):
    """Flies each command within the fence and over the ground, and holds when there is none."""

    kind: ClassVar[str]
    holding: ClassVar[str]  # what it does without commands
    autopilots: ClassVar[dict[tuple[int, int], type[Autopilot]]]  # by the heartbeat's make and type
    guard: Guard

    def __init__(self, telemetry: Telemetry, uav: Uav, briefing: FlightBriefing) -> None:
        self._telemetry, self._uav = telemetry, uav
        self._height = HeightGoal(uav, briefing.site, briefing.step_s)
        self._briefing, self._has_new_zones = ZonedBriefing(briefing), False

    def note_zones(self, zones: tuple[Order, ...]) -> None:
        self._has_new_zones |= self._briefing.follow(zones)

    @abstractmethod
    def is_in_range(self, wish: Command) -> bool: ...

    @abstractmethod
    def let_go(self) -> None:
        """Someone else flies it now."""

    @abstractmethod
    def _fly(
        self, autopilot: Autopilot, state: Odometry, wish: Command | None, height: Height, now_s: float
    ) -> str | None:
        """Returns a warning, if there is one."""

    def steer(
        self, autopilot: Autopilot, state: Odometry, command: FlightCommand | None, now_s: float
    ) -> str:
        """Returns what the pilot should know."""
        if self._has_new_zones:
            self._guard_zones(state)
        wish = self._uav.motion.command_in(command) if command else None
        height = self._height.at(state, command.z_m if command else None)
        warning = self._fly(autopilot, state, wish, height, now_s)
        if command and command.handing_back:
            return f"{command.reason}: take control"
        if self._height.is_too_low(state):
            return TOO_LOW
        return (
            self.guard.way_back.state
            or (command.reason if command else f"no search commands, {self.holding}")
            or autopilot.refusal
            or warning
            or RUNNING
        )

    def _guard_zones(self, state: Odometry) -> None:
        """The guard takes on new zones once the aircraft is clear of them, since the search leads it out."""
        uav, flight = self._briefing.present.team[self._uav.name], self._uav.motion.flight_of(state)
        if uav.motion.room_m(flight, uav.fence) >= 0 or is_outside(flight, self._uav.fence):
            self.guard.keep_within(uav)
            self._has_new_zones = False


def warm_up(way_back: WayBack, uav: Uav, guard: Callable[[Flight], object]) -> None:
    """Builds and compiles what a guard needs now, and not with an aircraft in hand."""
    way_back.router.prepare()
    shape = uav.airspace.shape
    for point in (shape.envelope.buffer(1).exterior, shape.representative_point()):
        x_m, y_m = point.coords[0]
        guard(uav.motion.coast(Flight(x_m, y_m, 0.0), 1e-3))
    way_back.state = ""
