"""What a kind of aircraft must answer, so that every planner can fly it within the fence."""

from abc import abstractmethod
from typing import ClassVar, NamedTuple, Self

from coop_search.core.arrays import Floats, Ints
from coop_search.core.messages import Header, Message, Odometry
from coop_search.models.motion.fence import Fence
from coop_search.models.motion.flight import Flight
from coop_search.models.motion.motion import Command, Motion
from coop_search.models.motion.route import Route
from coop_search.models.settings import AircraftSettings


class Moves(NamedTuple):
    """A row for each move, in the order of the states that they start from."""

    ends: Floats  # the fields of a Flight
    commands: Floats
    parents: Ints  # the row of the state that it starts from


class Pursuit(NamedTuple):
    """A flight along a route, with a row for each tick."""

    path_m: Floats
    commands: Floats
    free_ticks: int  # before the fence first changed a command


class Aircraft(Motion[Flight]):
    """A state is *safe* if the aircraft can `hold` from it for ever, clear of the fence."""

    flies = True
    most_moves: ClassVar[int]  # from any one state

    @classmethod
    @abstractmethod
    def of(cls, settings: AircraftSettings) -> Self:
        """The aircraft with these limits."""

    @abstractmethod
    def flight_of(self, state: Odometry) -> Flight:
        """The reported state, with an estimate of the wind."""

    @abstractmethod
    def message(self, header: Header, command: Command, handing_back: bool, reason: str) -> Message:
        """The command for the driver. `reason` says why the aircraft is not searching, if it is not."""

    @abstractmethod
    def coast(self, flight: Flight, duration_s: float) -> Flight:
        """Where it gets to if it carries on as it is."""

    @abstractmethod
    def hold(self, flight: Flight, step_s: float) -> Command:
        """The command that keeps it near where it is."""

    @abstractmethod
    def toward(self, flight: Flight, x_m: float, y_m: float) -> Command:
        """The command that brings it round to a point."""

    @abstractmethod
    def turn_radius_m(self, wind_mps: float = 0.0) -> float:
        """The radius of the circle over the ground in which it holds."""

    @abstractmethod
    def free_clearance_m(self) -> float:
        """A distance from the fence at which every state is safe, in still air."""

    @abstractmethod
    def check_gap_m(self, step_s: float) -> float:
        """The farthest that it flies between two points at which its safety is checked."""

    @abstractmethod
    def room_m(self, flight: Flight, fence: Fence) -> float:
        """At least 0 in a safe state, and otherwise minus how far it would cross the fence's margin."""

    @abstractmethod
    def guarded(self, flight: Flight, fence: Fence, wish: Command, step_s: float) -> Command:
        """The wish, within its limits, if that is safe for a step. Otherwise the command with most room."""

    @abstractmethod
    def moves(self, states: Floats, fence: Fence, tick_s: float, ticks: int) -> Moves:
        """The candidate commands from each state that are safe at every tick, or else the one with most room.

        A state is a row of the fields of a Flight. Of equally good moves, planners take the first.
        """

    @abstractmethod
    def pursue(
        self, flight: Flight, fence: Fence, route: Route, progress_m: float, tick_s: float, ticks: int
    ) -> Pursuit:
        """Follow a route within the fence, from so far along it."""
