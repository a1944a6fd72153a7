"""What a kind of aircraft must answer, so that every planner can fly it within the fence."""

import math
from abc import abstractmethod
from typing import ClassVar, NamedTuple, Self

from coop_search.core.arrays import Floats, Ints
from coop_search.core.messages import Header, Message, Odometry
from coop_search.models.motion.fence import Fence
from coop_search.models.motion.flight import Flight, speed_over_ground_mps
from coop_search.models.motion.motion import Command, Motion
from coop_search.models.motion.route import Route
from coop_search.models.settings import AircraftSettings
from coop_search.models.site.terrain import Raster

CLIMB_SHARE = 0.9  # the share of the climb limit that plans count on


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
    hovers: ClassVar[bool] = False  # so it lands straight down, and can wait until it has its height
    usual_speed_mps: ClassVar[float] = 30.0
    max_wind_share: ClassVar[float] = 0.5  # of its airspeed

    climb_mps: float

    @classmethod
    @abstractmethod
    def of(cls, settings: AircraftSettings) -> Self:
        """The aircraft with these limits."""

    @abstractmethod
    def flight_of(self, state: Odometry) -> Flight:
        """The reported state, with an estimate of the wind."""

    @abstractmethod
    def message(
        self, header: Header, command: Command, z_m: float, handing_back: bool, reason: str
    ) -> Message:
        """The command for the driver, with fields of these names. `reason` says why it is not searching."""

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

    def smoothed(self, before: Flight, flight: Flight, elapsed_s: float) -> Flight:
        """A new state, improved by the one before it."""
        return flight

    def lead_m(self) -> float:
        """How far ahead on a route to aim with `toward`."""
        return self.turn_radius_m()

    def reversal_s(self) -> float:
        """The time that it takes to turn back."""
        return math.pi * self.turn_radius_m() / self.speed_mps

    def ground_speed_mps(self, flight: Flight, east: float, north: float) -> float:
        """Along a unit vector, in the flight's wind."""
        return speed_over_ground_mps(flight, self.speed_mps, east, north)

    def steepest_slope(self) -> float:
        """The steepest that it can follow at full speed, in the strongest wind from behind."""
        return CLIMB_SHARE * self.climb_mps / (self.speed_mps * (1 + self.max_wind_share))

    def climbable(self, flight: Flight, floor: Raster, command: Command, step_s: float) -> Command:
        """The command, slowed as far as following the floor needs."""
        return command
