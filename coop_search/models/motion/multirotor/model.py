"""The multirotor, as the rest of the search sees it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from coop_search.core.arrays import Floats
from coop_search.core.messages import Header, Odometry
from coop_search.models.messages import VelocityCommand
from coop_search.models.motion.aircraft import CLIMB_SHARE, Aircraft, Moves, Pursuit
from coop_search.models.motion.fence import Fence
from coop_search.models.motion.flight import GRAVITY_MPS2, Flight
from coop_search.models.motion.motion import Command
from coop_search.models.motion.multirotor import braking, dynamics, steering
from coop_search.models.motion.multirotor.dynamics import Limits
from coop_search.models.motion.route import Route
from coop_search.models.settings import AircraftSettings
from coop_search.models.site.terrain import Raster

STEEPEST_SLOPE = 1.0
HOVER_ROOM_S = 0.5  # of flight: the room that it needs besides the fence's margin
WIND_MEMORY_S = 10.0
MOST_WIND_ESTIMATE = 0.85  # of its speed; more is taken for an error in the lean


@dataclass(frozen=True)
class Multirotor(Aircraft):
    """It takes any velocity over the ground that its airspeed allows. A command is east and north."""

    command_type = VelocityCommand
    idle = (0.0, 0.0)
    most_moves = steering.MOST_MOVES
    hovers = True
    usual_speed_mps = 10.0
    max_wind_share = 0.75

    speed_mps: float
    acceleration_mps2: float
    lean_rad: float  # at full speed in still air
    climb_mps: float

    @cached_property
    def limits(self) -> Limits:
        drag_per_s = GRAVITY_MPS2 * math.tan(self.lean_rad) / self.speed_mps
        return Limits(self.speed_mps, self.acceleration_mps2, drag_per_s)

    @classmethod
    def of(cls, settings: AircraftSettings) -> Self:
        speed_mps = settings.speed_mps or cls.usual_speed_mps
        return cls(speed_mps, settings.acceleration_mps2, math.radians(settings.lean_deg), settings.climb_mps)

    def advance(self, state: Flight, command: Command, duration_s: float) -> Flight:
        return dynamics.fly(state, self.limits, command[0], command[1], duration_s)

    def command_in(self, message: VelocityCommand) -> Command:
        return message.east_mps, message.north_mps

    def message(
        self, header: Header, command: Command, z_m: float, handing_back: bool, reason: str
    ) -> VelocityCommand:
        return VelocityCommand(header, command[0], command[1], z_m, handing_back, reason)

    def odometry(self, header: Header, state: Flight, z_m: float) -> Odometry:
        return Odometry.posed(
            header,
            (state.x_m, state.y_m, z_m),
            (state.bank_rad, state.pitch_rad, state.heading_rad),
            (state.east_mps, state.north_mps, state.climb_mps),
        )

    def flight_of(self, state: Odometry) -> Flight:
        """The wind is that which would explain its lean, were it not accelerating."""
        east_mps, north_mps = state.ground_velocity_mps
        flight = Flight.posed(state)._replace(east_mps=east_mps, north_mps=north_mps)
        return self._in_wind(flight, *self._wind_mps(flight, (0.0, 0.0)))

    def smoothed(self, before: Flight, flight: Flight, elapsed_s: float) -> Flight:
        """The wind as a running mean, with the lean that went into accelerating taken out."""
        gained_mps = flight.east_mps - before.east_mps, flight.north_mps - before.north_mps
        east_mps, north_mps = self._wind_mps(flight, (gained_mps[0] / elapsed_s, gained_mps[1] / elapsed_s))
        kept = math.exp(-elapsed_s / WIND_MEMORY_S)
        return self._in_wind(
            flight,
            east_mps + kept * (before.wind_east_mps - east_mps),
            north_mps + kept * (before.wind_north_mps - north_mps),
        )

    def coast(self, flight: Flight, duration_s: float) -> Flight:
        if duration_s <= 0:
            return flight
        return flight._replace(
            x_m=flight.x_m + flight.east_mps * duration_s, y_m=flight.y_m + flight.north_mps * duration_s
        )

    def hold(self, flight: Flight, step_s: float) -> Command:
        return self.idle

    def toward(self, flight: Flight, x_m: float, y_m: float) -> Command:
        return steering.velocity_toward_mps(flight, self.limits, x_m, y_m, math.dist(flight[:2], (x_m, y_m)))

    def lead_m(self) -> float:
        return 2 * steering.braking_m(self.limits)

    def turn_radius_m(self, wind_mps: float = 0.0) -> float:
        return HOVER_ROOM_S * self.speed_mps

    def reversal_s(self) -> float:
        return 2 * self.speed_mps / self.acceleration_mps2

    def ground_speed_mps(self, flight: Flight, east: float, north: float) -> float:
        return min(super().ground_speed_mps(flight, east, north), self.speed_mps)

    def steepest_slope(self) -> float:
        """It slows down on a slope, so it can follow a steep one."""
        return STEEPEST_SLOPE

    def free_clearance_m(self) -> float:
        return steering.braking_m(self.limits)

    def check_gap_m(self, step_s: float) -> float:
        """Whole lines are checked, but a step's path bends away from its line."""
        return self.acceleration_mps2 * step_s**2 / 4

    def room_m(self, flight: Flight, fence: Fence) -> float:
        return braking.braking_room_m(flight, self.limits, fence)

    def guarded(self, flight: Flight, fence: Fence, wish: Command, step_s: float) -> Command:
        return braking.safe_velocity_mps(flight, self.limits, fence, wish[0], wish[1], step_s)

    def climbable(self, flight: Flight, floor: Raster, command: Command, step_s: float) -> Command:
        velocity_mps, climb_mps = (command[0], command[1]), CLIMB_SHARE * self.climb_mps
        share = braking.climbable_share(flight, self.limits, floor, climb_mps, velocity_mps, step_s)
        return share * command[0], share * command[1]

    def moves(self, states: Floats, fence: Fence, tick_s: float, ticks: int) -> Moves:
        """Straight on, left and right, at full speed."""
        return steering.safe_moves(states, self.limits, fence, tick_s * ticks)

    def pursue(
        self, flight: Flight, fence: Fence, route: Route, progress_m: float, tick_s: float, ticks: int
    ) -> Pursuit:
        return steering.pursue(flight, self.limits, fence, route, progress_m, tick_s, ticks)

    def _wind_mps(self, flight: Flight, acceleration_mps2: tuple[float, float]) -> tuple[float, float]:
        (east_mps2, north_mps2), drag_per_s = dynamics.push_mps2(flight), self.limits.drag_per_s
        return (
            flight.east_mps - (east_mps2 - acceleration_mps2[0]) / drag_per_s,
            flight.north_mps - (north_mps2 - acceleration_mps2[1]) / drag_per_s,
        )

    def _in_wind(self, flight: Flight, east_mps: float, north_mps: float) -> Flight:
        share = 1 / max(math.hypot(east_mps, north_mps) / (MOST_WIND_ESTIMATE * self.speed_mps), 1.0)
        return flight._replace(wind_east_mps=share * east_mps, wind_north_mps=share * north_mps)
